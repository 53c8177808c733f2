#pragma once

#include "witness/cuda_abi.hpp"

// What a process does with each card, apart from kernels.
namespace archgrid::witness {

/// The card of the context in which a call was made. Null if the driver does not say, or the journal is full.
journal::Card* card_of(const Call& call);

void note_context(const Call& call);
void note_end_of_context(const Call& call);
void note_copy(const Call& call);
void note_allocation(const Call& call);
void note_pitched_allocation(const Call& call);
void note_mapping(const Call& call);
void note_release(const Call& call);
void note_unmapping(const Call& call);

}  // namespace archgrid::witness
