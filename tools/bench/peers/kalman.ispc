export uniform int tile_width() { return programCount; }

export void update_tiles(uniform float tiles[], uniform int count) {
  varying Track* uniform tracks = (varying Track* uniform)tiles;
  for (uniform int tile = 0; tile < count / programCount; ++tile) update(&tracks[tile]);
}
