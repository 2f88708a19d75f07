#pragma once

#include <nlohmann/json_fwd.hpp>

#include "analysis/measurements/result.h"
#include "cli/options.h"
#include "sombrero/engine/loading.h"

namespace sombrero::cli {

using Json = nlohmann::ordered_json;

// Each command fills in both forms of its report; main prints the one that was asked for.
void presets(const Options& options, Json& json, std::string& text);
void devices(const Options& options, Json& json, std::string& text);
void keys(const Options& options, Json& json, std::string& text);
void info(const Options& options, Json& json, std::string& text);
void run(const Options& options, Json& json, std::string& text);
void convert(const Options& options, Json& json, std::string& text);
void bench(const Options& options, Json& json, std::string& text);
/// `bench --report`: measures this machine for about a minute, and writes Markdown. Throws Failure, after
/// writing it, if the GPU failed or was wrong.
void write_report(const Options& options, Json& json, std::string& text);
void forces(const Options& options, Json& json, std::string& text);
/// Any command of analysis::measurements().
void measure(const Options& options, Json& json, std::string& text);
void render(const Options& options, Json& json, std::string& text);
/// `render` for a FITS file, which needs no OpenGL.
void render_maps(const Options& options, Json& json, std::string& text);
void observe(const Options& options, Json& json, std::string& text);

/// A list with an object for each row.
Json objects_of(const analysis::Table& table);

/// A line of a text report, whose value starts in the column `width`.
std::string labelled_line(std::string_view label, int width, std::string_view value, std::string_view unit);

}  // namespace sombrero::cli
