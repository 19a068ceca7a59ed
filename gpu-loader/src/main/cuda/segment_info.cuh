// What is known of a segment besides its edges.
#pragma once

// HopKernels.java has its size.
struct SegmentInfo {
  int position;  // of its node in the batch
  int lane;
  int type;
  int has_exclusions;
  int untimed;
  int eligible;  // of a filtered segment, counted no further than any fanout needs
};
