//! Why a module cannot become an image.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the program has no `main`")]
    NoEntry,
    #[error("the code takes {bytes} bytes, and there is room for {limit}")]
    CodeTooLarge { bytes: u64, limit: u32 },
    #[error(
        "the variables take {bytes} bytes, and there is room for {limit}; the largest is `{largest}`"
    )]
    VariablesTooLarge {
        bytes: u64,
        limit: u32,
        largest: String,
    },
    #[error(
        "the assets take {bytes} bytes, and there is room for {limit}; the largest is `{largest}`"
    )]
    AssetsTooLarge {
        bytes: u64,
        limit: u32,
        largest: String,
    },
    #[error(
        "the locals of `{function}` take {bytes} bytes of stack, and there is room for {limit}; make the largest a `static`"
    )]
    FrameTooLarge {
        function: String,
        bytes: u64,
        limit: u32,
    },
    #[error(
        "the asset `{asset}` holds the address of the function `{function}`; keep tables of functions in the program"
    )]
    FunctionInAsset { asset: String, function: String },
    #[error(
        "the firmware's variable `{variable}` must start as zeros, because no firmware code runs at power-on"
    )]
    InitialisedFirmwareVariable { variable: String },
    #[error("firmware call {number} is served by both `{first}` and `{second}`")]
    DuplicateExport {
        number: u16,
        first: String,
        second: String,
    },
    #[error("internal compiler error: {0}")]
    Internal(String),
}
