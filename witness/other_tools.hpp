#pragma once

#include "witness/libraries.hpp"

// CUPTI takes one subscriber, and the driver serves only the first copy of CUPTI that a process starts, even after that
// has unsubscribed. So the witness shares the program's copy, and gives it up when the program wants it.
namespace archgrid::witness {

/// Whether it is the program's CUPTI that is starting CUDA.
bool is_called_by_cupti();

/// `make_way` is called once, before the program subscribes to this CUPTI or ends it. False if that cannot be arranged.
bool notice_use_of(const Library& cupti, void (*make_way)());

/// From now on, the journal says if another copy of CUPTI starts.
void notice_other_copies();

/// Whether the program has loaded a part of the driver through which it could use the card unseen, such as OpenCL.
bool uses_other_api();

}  // namespace archgrid::witness
