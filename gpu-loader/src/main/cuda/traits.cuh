// What is known of a segment besides its edges.
#pragma once

// HopKernels.java has its size.
struct Traits {
  int entry;
  int lane;
  int type;
  int hides_edges;
  int untimed;
  int eligible;  // of a filtered segment, counted no further than any fanout needs
};
