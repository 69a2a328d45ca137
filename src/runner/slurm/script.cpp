#include "runner/slurm/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/file.hpp"
#include "base/text.hpp"
#include "job_templates.hpp"
#include "runner/slurm/quote.hpp"

namespace lissom::runner {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;
/// Already quoted for their place in the template.
using Fields = std::map<std::string, std::string>;

constexpr std::string_view script_start = "#!/bin/bash\n# Made by `lissom submit`";

/// Replaces each @name@, and drops a line where one is empty. A value is never searched for names.
std::string fill(std::string_view text, const Fields& fields) {
  Words lines;
  for (const std::string& line : split(trim(text), '\n')) {
    std::string filled;
    bool complete = true;
    const Words pieces = split(line, '@');
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const auto field = i > 0 && i + 1 < pieces.size() ? fields.find(pieces[i]) : fields.end();
      if (field == fields.end()) {
        filled += (i > 0 ? "@" : "") + pieces[i];
      } else {
        complete = complete && !field->second.empty();
        filled += field->second + pieces[++i];
      }
    }
    if (complete) lines.push_back(filled);
  }
  return join(lines, "\n");
}

std::string launcher_name(const Site& site) { return fs::path(site.launcher.front()).filename(); }

/// Our options come first, so that the site's win.
Words launcher(const Site& site, Index cores) {
  const std::string name = launcher_name(site);
  const bool chooses_binding = std::ranges::any_of(site.launcher, [](const std::string& word) {
    return word.find("-bind-to") != std::string::npos || word.find("-map-by") != std::string::npos;
  });
  Words words = site.launcher;
  if (name == "srun") {
    // Slurm 22.05's srun does not inherit --cpus-per-task.
    words.insert(words.begin() + 1,
                 {"--kill-on-bad-exit=1", fmt::format("--cpus-per-task={}", cores)});
  } else if ((name.starts_with("mpirun") || name.starts_with("mpiexec")) && !chooses_binding) {
    words.insert(words.begin() + 1, {"--bind-to", "none"});
  }
  return words;
}

/// In seconds. Slurm rounds a limit up to whole minutes.
std::optional<double> time_limit(const Site& site) {
  const std::optional<double> seconds = parse_slurm_time(site.time.value_or(""));
  return seconds ? std::optional(60 * std::ceil(*seconds / 60)) : std::nullopt;
}

/// Slurm signals the ranks that srun started. For any other launcher, the batch shell must.
std::string warning_signal(const Site& site) {
  Index lead = site.warning_seconds;
  if (const auto limit = time_limit(site)) lead = std::min(lead, static_cast<Index>(*limit / 4));
  return fmt::format("{}USR1@{}", launcher_name(site) == "srun" ? "" : "B:", lead);
}

Words command(const BatchJob& job, Index cores) {
  const RunOptions& options = job.options;
  Words words{job.program, "run", job.folder.config(), "-o", job.folder.root};
  const auto add = [&](const char* option, const std::string& value) {
    words.insert(words.end(), {option, value});
  };
  add("--threads", std::to_string(options.threads > 0 ? options.threads : cores));
  std::optional<double> walltime = time_limit(job.site);
  if (const auto asked = job.max_walltime_seconds) {
    walltime = std::min(*asked, walltime.value_or(*asked));
  }
  if (walltime) {
    const auto s = static_cast<Index>(*walltime);
    add("--max-walltime", fmt::format("{:02}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60));
  }
  // A job that holds GPUs must not quietly compute on the CPU.
  if (options.device || job.site.gpus_per_node > 0)
    add("--device", options.device == DeviceKind::cpu ? "cpu" : "cuda");
  if (options.part.count > 1) add("--part", options.part.text());
  if (options.allow_mixed) words.emplace_back("--allow-mixed");
  if (job.quiet) words.emplace_back("--quiet");
  return words;
}

/// The folder as the start of a pattern for --output, where % begins a symbol and a backslash turns
/// all symbols off.
std::string log_folder(const std::string& folder) {
  if (has_control_character(folder) || folder.find('\\') != std::string::npos) {
    throw InputError(
        fmt::format("Slurm cannot write a log in \"{}\"; choose with -o a folder whose path has "
                    "no backslash, line break or other control character",
                    excerpt(folder)));
  }
  return directive_word(join(split(folder, '%'), "%%"));
}

std::string sbatch_lines(const Site& site) {
  Words lines;
  for (const std::string& option : site.sbatch)
    lines.push_back("#SBATCH " + directive_word(option));
  return join(lines, "\n");
}

}  // namespace

std::string BatchJob::script() const {
  const std::string logs = log_folder(folder.root);
  const Index cores = site.threads_per_rank.value_or(std::max(options.threads, 1));
  const auto if_given = [](const std::optional<std::string>& text) {
    return text ? directive_word(*text) : "";
  };
  Fields fields{
      {"name", directive_word(folder.root.filename().string())},
      {"partition", if_given(site.partition)},
      {"account", if_given(site.account)},
      {"nodes", std::to_string(site.nodes)},
      {"ranks_per_node", std::to_string(site.ranks_per_node)},
      {"threads_per_rank", std::to_string(cores)},
      {"gpus_per_node", site.gpus_per_node > 0 ? std::to_string(site.gpus_per_node) : ""},
      {"time", if_given(site.time)},
      {"folder", logs},
      {"parts", std::to_string(array.value_or(1))},
      {"last_part", std::to_string(array.value_or(1) - 1)},
      {"signal", warning_signal(site)},
      {"sbatch", sbatch_lines(site)},
      {"folder_word", shell_word(folder.root.string())},
      {"launcher", shell_words(launcher(site, cores))},
      {"max_requeues", std::to_string(site.max_requeues)},
      {"modules", shell_words(site.modules)},
      {"setup", join(site.setup, "\n")},
      {"command", shell_words(command(*this, cores))},
  };
  fields["common"] = fill(job_templates::common, fields);
  const char* const single = site.gpus_per_node > 0 ? job_templates::gpu : job_templates::cpu;
  return fill(array ? job_templates::array : single, fields) + '\n';
}

void BatchJob::inspect_script_file() const {
  const fs::path file = script_file();
  if (!fs::exists(file) || (fs::is_regular_file(file) && read_file(file).starts_with(script_start)))
    return;
  throw InputError(
      fmt::format("{} would be replaced, and Lissom did not write it; move it, or choose another "
                  "folder with -o",
                  file.string()));
}

fs::path BatchJob::log_file(const std::string& job_id) const {
  return folder.root / fmt::format("slurm-{}{}.log", job_id, array ? "_0" : "");
}

}  // namespace lissom::runner
