//! What a native event module and its game agree on, whatever the game's services are.

/// In `GlobalData`: the version that a module demands. Scratch room comes before it.
pub const VERSION: u32 = 0xE0;
/// In `GlobalData`: the camera.
pub const CAMERA: u32 = 0xE4;
/// In `GlobalData`: the array of shared variables.
pub const EVENT_VARS: u32 = 0xE8;
/// In `GlobalData`: the first service.
pub const FIRST_SLOT: u32 = 0xEC;
/// Where `GlobalData` is taken to end. Known services reach half way.
pub const SLOTS_END: u32 = 0x1000;

/// In `GameTracker`: the debug flags.
pub const DEBUG_FLAGS: u32 = 0x18;
/// The one of them that has latched blocks print their lines.
pub const TRACING: u32 = 0x100;
/// How the format with which they do that ends. It starts with the block's name.
pub const TRACE: &str = "_line %d\n";
/// In `GameTracker`: the time step, a float.
pub const TIME_STEP: u32 = 0x128;

/// How many shared variables there are taken to be. The games have at least 2,342.
pub const SHARED_VARIABLES: u32 = 8192;
