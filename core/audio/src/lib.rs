//! The YM2151 FM synthesiser.
