#pragma once

#include "witness/cuda_abi.hpp"

// A graph's kernels are read when it is made executable, and counted at each of its launches.
namespace archgrid::witness {

void note_graph_instantiation(const Call& call);
void note_graph_update(const Call& call);
void note_end_of_graph(const Call& call);
void note_graph_launch(const Call& call);

}  // namespace archgrid::witness
