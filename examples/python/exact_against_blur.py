"""Where does blur overtake the exact sum, and at what error?"""

import matplotlib.pyplot as plt

import sombrero

table = sombrero.compare("sombrero-3d", ["direct", "blur"], counts=[300, 1000, 3000, 10_000, 30_000])

figure, (times, errors) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
for method in ("direct", "blur"):
    rows = table[table["method"] == method]
    times.loglog(rows["particles"], rows["seconds"], "o-", label=method)
    errors.loglog(rows["particles"], rows["error_median"], "o-")
times.set(xlabel="particles", ylabel="seconds for one force evaluation")
errors.set(xlabel="particles", ylabel="median force error")
times.legend()
figure.savefig("exact-against-blur.png")
count, speed_up, error = table[["particles", "speed_up", "error_median"]][-1]
print(f"at {count:,} particles, blur is {speed_up:.0f} times as fast, and typically within {error:.2%}")
