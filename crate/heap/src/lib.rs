//! The guest address space, tagged values, shapes, object layouts and the collector.
