#include "server/store/kernel_uses.hpp"

#include "core/base/errors.hpp"
#include "core/base/format.hpp"
#include "server/store/connection.hpp"

namespace archgrid {
namespace {

KernelUse read_kernel(const Rows& row) {
  KernelUse kernel{row.text("name"), row.text("family"), row.flag("was_built"), row.integer("launches")};
  if (kernel.launches == 0) return kernel;
  kernel.smallest = decode<LaunchShape>(row.text("smallest"));
  kernel.largest = decode<LaunchShape>(row.text("largest"));
  kernel.registers = row.integer("registers");
  kernel.static_shared_bytes = row.integer("static_shared_bytes");
  kernel.dynamic_shared_bytes = row.integer("dynamic_shared_bytes");
  return kernel;
}

std::int64_t id_of_name(Connection& connection, const KernelUse& kernel) {
  const auto known =
      connection.integer("SELECT id FROM kernel_names WHERE name = ? AND family = ?", kernel.name, kernel.family);
  if (known) return *known;
  return connection.insert("INSERT INTO kernel_names (name, family) VALUES (?, ?)", kernel.name, kernel.family);
}

}  // namespace

void insert_kernel_uses(Connection& connection, std::int64_t attempt_id, const std::vector<KernelUse>& kernels) {
  for (const auto& kernel : kernels) {
    const auto if_run = [&](auto value) { return kernel.launches > 0 ? std::optional(value) : std::nullopt; };
    const int inserted =
        connection.execute("INSERT OR IGNORE INTO kernel_uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", attempt_id,
                           id_of_name(connection, kernel), kernel.was_built, kernel.launches,
                           if_run(encode(kernel.smallest)), if_run(encode(kernel.largest)), if_run(kernel.registers),
                           if_run(kernel.static_shared_bytes), if_run(kernel.dynamic_shared_bytes));
    if (inserted == 0) throw InputError(formatted("kernels: two are named '{}'", shortened(kernel.name, 200)));
  }
}

std::vector<KernelUse> list_kernel_uses(Connection& connection, std::int64_t cell_id, std::int64_t offset,
                                        std::int64_t limit) {
  return connection.all(read_kernel, R"(
      SELECT * FROM kernel_uses JOIN kernel_names ON id = kernel_name_id
      WHERE attempt_id = (SELECT max(id) FROM attempts WHERE cell_id = ?)
      ORDER BY was_built DESC, launches > 0, family, name LIMIT ? OFFSET ?)",
                        cell_id, limit, offset);
}

std::vector<RunKernel> list_run_kernels(Connection& connection, std::int64_t run_id) {
  const auto read = [](const Rows& row) {
    return RunKernel{row.text("name"), row.text("family"), row.flag("was_built"),
                     decode<std::vector<std::int64_t>>(row.text("cell_ids"))};
  };
  return connection.all(read, R"(
      SELECT name, family, was_built, cell_ids FROM (
        SELECT kernel_name_id, max(was_built) AS was_built,
               json_group_array(cells.id) FILTER (WHERE launches > 0) AS cell_ids
        FROM cells JOIN kernel_uses ON attempt_id = (SELECT max(id) FROM attempts WHERE cell_id = cells.id)
        WHERE run_id = ? GROUP BY kernel_name_id)
      JOIN kernel_names ON id = kernel_name_id ORDER BY family, name)",
                        run_id);
}

}  // namespace archgrid
