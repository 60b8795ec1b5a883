// A Kalman update by a hit that measures the first two of five parameters. ISPC and C++ both compile it.
#define AT(row, column) ((row) > (column) ? (row) * ((row) + 1) / 2 + (column) : (column) * ((column) + 1) / 2 + (row))

struct Track {
  float state[5], covariance[15], hit[2], errors[3], chi2;
};

static inline void update(VARYING Track* UNIFORM t) {
  const float a = t->covariance[0] + t->errors[0], b = t->covariance[1] + t->errors[1];
  const float d = t->covariance[2] + t->errors[2];
  const float determinant = a * d - b * b;
  if (a <= 0 || determinant <= 0) return;
  const float scale = 1 / determinant;
  const float w00 = d * scale, w10 = -b * scale, w11 = a * scale;
  const float r0 = t->hit[0] - t->state[0], r1 = t->hit[1] - t->state[1];
  float c[5][2], gain[5][2];
  UNROLL
  for (UNIFORM int i = 0; i < 5; ++i) {
    c[i][0] = t->covariance[AT(i, 0)];
    c[i][1] = t->covariance[AT(i, 1)];
    gain[i][0] = c[i][0] * w00 + c[i][1] * w10;
    gain[i][1] = c[i][0] * w10 + c[i][1] * w11;
    t->state[i] += gain[i][0] * r0 + gain[i][1] * r1;
  }
  UNROLL
  for (UNIFORM int i = 0; i < 5; ++i) {
    UNROLL
    for (UNIFORM int j = 0; j < 5; ++j) {
      if (j <= i) t->covariance[AT(i, j)] -= gain[i][0] * c[j][0] + gain[i][1] * c[j][1];
    }
  }
  t->chi2 += r0 * (w00 * r0 + w10 * r1) + r1 * (w10 * r0 + w11 * r1);
}
