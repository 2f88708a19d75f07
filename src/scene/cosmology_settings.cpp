#include "scene/setting_section.h"

namespace sombrero {

void describe_cosmology(const Section& add, Cosmology& cosmology) {
  using enum Quantity;
  const Section expanding =
      add.when(cosmology.omega_matter > 0 || cosmology.from_file || cosmology.has_spectrum());
  add({"omega_matter", "Matter density"}, &cosmology.omega_matter,
      "The density of matter today, over the critical one. Above 0, the periodic box expands", none, {0, 10});
  expanding({"omega_lambda", "Dark energy density"}, &cosmology.omega_lambda,
            "The same for the cosmological constant; auto is the file's, or else makes space flat", none,
            {-10, 10});
  expanding({"sigma8", "Ripples (sigma 8)"}, &cosmology.sigma8,
            "The strength of today's ripples over 8 Mpc/h. Above 0, rippled matter fills the box", none,
            {0, 10});
  expanding({"hubble", "Hubble parameter h"}, &cosmology.hubble,
            "h: space grows at 100 h km/s/Mpc today; auto is the file's, or what its mass implies, or 0.678",
            none, {0.01, 100});
  expanding({"redshift", "Starting redshift"}, &cosmology.redshift,
            "At the start; auto is the file's, or 63 for new ripples", none, {-0.99, 5000});
  expanding.when(cosmology.has_spectrum())({"omega_baryon", "Baryon density"}, &cosmology.omega_baryon,
                                           "The part of omega_matter that is ordinary. It shapes the "
                                           "ripples, and is gas if gas.model is adiabatic",
                                           none, {0, 10});
  expanding.when(cosmology.has_spectrum())("spectral_index", &cosmology.spectral_index,
                                           "The first ripples' power goes as wavenumber to this power", none,
                                           {-1, 3});
  expanding({"spectrum", "Spectrum file"}, &cosmology.spectrum,
            "A table of k in h/Mpc and the linear power in (Mpc/h)^3, in place of Eisenstein and Hu's");
  expanding.when(cosmology.has_spectrum())(
      "fixed_amplitudes", &cosmology.fixed_amplitudes,
      "Each wave has exactly its mean power, and only its phase is random");
  add.when(!cosmology.expands())({"from_file", "Expand as in the file"}, &cosmology.from_file,
                                 "Opening a cosmological snapshot turns this on. With false, it keeps its "
                                 "factors of a and h and does not "
                                 "expand");
  expanding("hubble_rate", &cosmology.hubble_rate,
            "In n-body units, Hubble's constant itself; auto is the file's, or what the mass implies",
            angular_speed, kPositive);
  Section{add.list, add.prefix, Effect::acts_at_once}.when(expanding.applies)(
      {"step", "Expansion a step"}, &cosmology.step,
      "Space grows by no more than this part in any particle's step", none, {1e-4, 0.2});
}

}  // namespace sombrero
