//! Seeing and acting on the tabs of one browser context.
