//! Recording a backend, and replaying the recording on another.
