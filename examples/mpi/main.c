// Spreads time frames over MPI ranks, each with its own device, and writes their dE/dx to a file,
// with one weighted histogram of all.
#include <isokern.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 7, TRACKS = 40, MAX_ARRAYS = 64 };
// An exact sum of floats takes 13 words.
enum { BINS = 48, WORDS = 13 * BINS };

const isokern_library *spectrum_kernels(void);

// Five means for each track, as bits. Only a frame's owner fills it in.
static uint32_t own[FRAMES][TRACKS][5], all[FRAMES][TRACKS][5];

static void require(int holds, const char *otherwise) {
  if (!holds) {
    fprintf(stderr, "error: %s\n", otherwise);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void check(isokern_status status) { require(status == ISOKERN_OK, isokern_last_error()); }

// The ranks of one machine take its devices in turn.
static isokern_device *open_device(const isokern_library *library, const char *backend) {
  MPI_Comm machine;
  int place;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &place);
  MPI_Comm_free(&machine);

  size_t devices;
  check(isokern_device_count(library, backend, &devices));
  char name[32];
  snprintf(name, sizeof name, "%s:%zu", backend, place % devices);
  const isokern_device_options options = {.struct_size = sizeof options, .threads = 1};
  isokern_device *device;
  check(isokern_device_open(library, name, &options, &device));
  return device;
}

static void process(isokern_device *device, int frame) {
  isokern_arrays *simulated, *output;
  isokern_array input[MAX_ARRAYS];
  size_t count;
  check(isokern_pipeline_generate("tpc-dedx", TRACKS, frame, &simulated));
  check(isokern_arrays_count(simulated, &count));
  require(count <= MAX_ARRAYS, "too many arrays");
  for (size_t i = 0; i < count; ++i) {
    input[i].struct_size = sizeof *input;
    check(isokern_arrays_at(simulated, i, &input[i]));
  }

  check(isokern_pipeline_run(device, "tpc-dedx", input, count, NULL, &output));
  isokern_array dedx = {.struct_size = sizeof dedx};
  check(isokern_arrays_find(output, "dedx_tot", &dedx));
  require(dedx.bytes == sizeof own[frame], "another number of tracks");
  memcpy(own[frame], dedx.data, dedx.bytes);
  isokern_arrays_destroy(output);
  isokern_arrays_destroy(simulated);
}

static isokern_buffer *upload(isokern_device *device, isokern_type type, size_t count, const void *data) {
  isokern_buffer *buffer;
  check(isokern_buffer_create(device, type, count, &buffer));
  if (data) check(isokern_buffer_write(buffer, 0, count, data));
  return buffer;
}

// The sums are integers until they are rounded, so no order of adding them changes a bit.
static void make_spectrum(isokern_device *device, int rank, int ranks, float spectrum[BINS]) {
  static float weights[FRAMES][TRACKS];
  for (int frame = rank; frame < FRAMES; frame += ranks) {
    for (int track = 0; track < TRACKS; ++track) weights[frame][track] = 1.0f / (1 + frame);
  }
  isokern_buffer *means = upload(device, ISOKERN_TYPE_F32, FRAMES * TRACKS * 5, own);
  isokern_buffer *factors = upload(device, ISOKERN_TYPE_F32, FRAMES * TRACKS, weights);
  isokern_buffer *words = upload(device, ISOKERN_TYPE_I64, WORDS, NULL);
  isokern_buffer *sums = upload(device, ISOKERN_TYPE_F32, BINS, NULL);
  const isokern_argument counting[] = {ISOKERN_BUFFER(means), ISOKERN_BUFFER(factors),
                                       ISOKERN_BUFFER(words)};
  check(isokern_device_launch(device, "count_tracks", BINS, counting, 3));

  int64_t exchanged[WORDS];
  check(isokern_buffer_read(words, 0, WORDS, exchanged));
  MPI_Allreduce(MPI_IN_PLACE, exchanged, WORDS, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
  check(isokern_buffer_write(words, 0, WORDS, exchanged));

  const isokern_argument rounding[] = {ISOKERN_BUFFER(words), ISOKERN_BUFFER(sums)};
  check(isokern_device_launch(device, "round_sums", BINS, rounding, 2));
  check(isokern_buffer_read(sums, 0, BINS, spectrum));
  isokern_buffer_destroy(means);
  isokern_buffer_destroy(factors);
  isokern_buffer_destroy(words);
  isokern_buffer_destroy(sums);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  require(argc == 3, "usage: time_frames BACKEND OUTPUT");

  isokern_device *device = open_device(NULL, argv[1]);
  for (int frame = rank; frame < FRAMES; frame += ranks) process(device, frame);
  isokern_device_destroy(device);

  float spectrum[BINS];
  device = open_device(spectrum_kernels(), argv[1]);
  make_spectrum(device, rank, ranks, spectrum);
  isokern_device_destroy(device);

  MPI_Reduce(own, all, FRAMES * TRACKS * 5, MPI_UINT32_T, MPI_BOR, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    static const uint32_t nothing[TRACKS][5];
    for (int frame = 0; frame < FRAMES; ++frame) {
      require(memcmp(all[frame], nothing, sizeof nothing), "a frame is missing");
    }
    double missing = 0;
    for (int frame = 0; frame < FRAMES; ++frame) missing += TRACKS / (1.0 + frame);
    for (int bin = 0; bin < BINS; ++bin) missing -= spectrum[bin];
    require(fabs(missing) < 1e-4, "the histogram lacks a weight");

    FILE *file = fopen(argv[2], "wb");
    require(file && fwrite(all, sizeof all, 1, file) && fwrite(spectrum, sizeof spectrum, 1, file) &&
                !fclose(file),
            "cannot write the output");
  }
  MPI_Finalize();
}
