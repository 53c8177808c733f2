// This file is built for another card.

__global__ void foreign() {}

void launch_foreign_kernel() { foreign<<<1, 1>>>(); }
