//! The X68000's CRTC, text and graphic planes, sprite controller and mixer.
