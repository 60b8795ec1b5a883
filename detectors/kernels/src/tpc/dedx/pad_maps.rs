use isokern_core::prelude::*;

/// The code of a range's high end.
const TOP_CODE: f32 = 65534.0;

/// One value for each of the three maps over the pads.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct PadMaps<T> {
    /// For the zero-suppression threshold.
    pub threshold: T,
    /// For the pad's gain.
    pub gain: T,
    /// For the gain that is left to correct after that.
    pub residual_gain: T,
}

/// The values that a map's 16-bit codes span. The loss of precision is part of the result.
#[derive(Clone, Copy, Debug, DeviceType)]
pub struct MapRange {
    /// The value of code 0.
    pub low: f32,
    /// The value of the highest code. It is above `low`.
    pub high: f32,
}

#[gpu_hd]
impl MapRange {
    /// The code nearest to `value`.
    pub fn encode(self, value: f32) -> u16 {
        let limited = math::min(math::max(value, self.low), self.high);
        math::round((limited - self.low) * TOP_CODE / (self.high - self.low)) as u16
    }

    /// The value of `code`.
    pub fn decode(self, code: u16) -> f32 {
        self.low + (self.high - self.low) * code as f32 / TOP_CODE
    }
}

#[gpu_hd]
impl PadMaps<MapRange> {
    /// The values of one pad's codes.
    pub fn decode(&self, codes: PadMaps<u16>) -> PadMaps<f32> {
        PadMaps {
            threshold: self.threshold.decode(codes.threshold),
            gain: self.gain.decode(codes.gain),
            residual_gain: self.residual_gain.decode(codes.residual_gain),
        }
    }
}

/// Encodes one pad. Its three codes lie together, so that a cluster costs one cache miss.
#[kernel]
pub fn encode_pad_maps(
    _item: Item,
    ranges: PadMaps<MapRange>,
    threshold: &f32,
    gain: &f32,
    residual_gain: &f32,
    codes: &mut PadMaps<u16>,
) {
    *codes = PadMaps {
        threshold: ranges.threshold.encode(*threshold),
        gain: ranges.gain.encode(*gain),
        residual_gain: ranges.residual_gain.encode(*residual_gain),
    };
}
