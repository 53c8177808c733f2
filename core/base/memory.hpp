#pragma once

namespace archgrid {

/// For a process that lasts and has many threads. By default glibc keeps what a thread has freed for that thread, so
/// the process would hold the sum of all their peaks. Call it before the threads start.
void share_freed_memory();

/// Gives the system back what a passing peak has left free.
void return_freed_memory();

}  // namespace archgrid
