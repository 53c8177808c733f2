#pragma once

namespace archgrid {

// What the system shows of NVIDIA's cards without a working driver.

bool has_nvidia_device_file();
bool has_nvidia_card_on_bus();

}  // namespace archgrid
