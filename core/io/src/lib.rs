//! The X68000's MFP, joystick port, keyboard and mouse.
