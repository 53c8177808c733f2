#include "witness/graphs.hpp"

#include "witness/cards.hpp"
#include "witness/journal.hpp"
#include "witness/kernels.hpp"
#include "witness/libraries.hpp"
#include "witness/table.hpp"

namespace archgrid::witness {
namespace {

struct KernelNodes {
  journal::Kernel* kernel;
  std::uint64_t count;
};

struct Graph {
  Table<KernelNodes> kernels;
  bool has_copies;
  bool has_hidden_nodes;  // such as the body of a condition, which the card alone decides to run
};

Table<Graph> graphs;

bool add_kernel_node(const Call& call, Handle handle, Graph& graph) {
  KernelNode node{};
  const char* symbol = nullptr;
  if (driver.call("cuGraphKernelNodeGetParams_v2", handle, &node) != cuda_success) return false;
  if (node.function != nullptr) driver.call("cuFuncGetName", &symbol, node.function);
  if (symbol == nullptr) driver.call("cuKernelGetName", &symbol, node.kernel);
  if (symbol == nullptr) return false;
  const DriverLaunch launch{node.function == nullptr ? node.kernel : node.function, node.shape, node.shared_bytes};
  auto* kernel = kernel_entry(call, symbol, launch);
  auto* nodes = kernel == nullptr ? nullptr : graph.kernels.find_or_add(key_of(kernel));
  if (nodes == nullptr) return false;
  *nodes = {kernel, nodes->count + 1};
  return true;
}

bool add_nodes(const Call& call, Handle source, Graph& graph);

/// False if the node may launch what the witness cannot count.
bool add_node(const Call& call, Handle node, Graph& graph) {
  NodeType type{};
  Handle child = nullptr;
  if (driver.call("cuGraphNodeGetType", node, &type) != cuda_success) return false;
  if (type == NodeType::copy || type == NodeType::fill) graph.has_copies = true;
  if (type == NodeType::kernel) return add_kernel_node(call, node, graph);
  if (type != NodeType::child_graph) return type < NodeType::conditional;
  return driver.call("cuGraphChildGraphNodeGetGraph", node, &child) == cuda_success && add_nodes(call, child, graph);
}

bool add_nodes(const Call& call, Handle source, Graph& graph) {
  std::size_t count = 0;
  if (driver.call("cuGraphGetNodes", source, static_cast<Handle*>(nullptr), &count) != cuda_success) return false;
  if (count == 0) return true;
  auto* nodes = static_cast<Handle*>(std::calloc(count, sizeof(Handle)));
  if (nodes == nullptr || driver.call("cuGraphGetNodes", source, nodes, &count) != cuda_success) count = 0;
  bool has_all = count > 0;
  for (std::size_t index = 0; index < count; ++index) has_all = add_node(call, nodes[index], graph) && has_all;
  std::free(nodes);
  return has_all;
}

void forget_graph(Handle executable) {
  if (auto* graph = graphs.find(key_of(executable))) graph->kernels.clear();
  graphs.erase(key_of(executable));
}

void read_graph(const Call& call, Handle executable, Handle source) {
  forget_graph(executable);
  if (auto* graph = graphs.find_or_add(key_of(executable))) graph->has_hidden_nodes = !add_nodes(call, source, *graph);
}

}  // namespace

void note_graph_instantiation(const Call& call) {
  read_graph(call, *call.as<GraphInstantiation>().executable, call.as<GraphInstantiation>().graph);
}

void note_graph_update(const Call& call) {
  read_graph(call, call.as<GraphUpdate>().executable, call.as<GraphUpdate>().graph);
}

void note_end_of_graph(const Call& call) { forget_graph(call.as<Handle>()); }

void note_graph_launch(const Call& call) {
  const auto& launch = call.as<GraphLaunch>();
  const auto* graph = graphs.find(key_of(launch.executable));
  if (is_captured(call, launch.stream)) return;
  if (graph == nullptr || graph->has_hidden_nodes) note_gap(journal::Gap::hidden_launches);
  if (graph == nullptr) return;
  if (graph->has_copies) note_copy(call);
  graph->kernels.for_each([](const KernelNodes& nodes) { count_launches(*nodes.kernel, nodes.count); });
}

}  // namespace archgrid::witness
