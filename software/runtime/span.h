// Names what the firmware is doing, for the reports. On a node with no marker device this does nothing.
#pragma once

#include "drivers/marker.h"

extern Marker node_marker;

/// Computing, on the core or on an accelerator for which the core waits.
static inline void span_compute(const char* name) { marker_begin_compute(&node_marker, name); }

/// Copying to or from a device.
static inline void span_move(const char* name) { marker_begin_move(&node_marker, name); }

/// Waiting for another node, or for the wire.
static inline void span_wait(const char* name) { marker_begin_wait(&node_marker, name); }

static inline void span_end(void) { marker_end(&node_marker); }
