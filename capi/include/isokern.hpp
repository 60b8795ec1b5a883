// isokern for C++17: owning handles, and errors as exceptions. isokern.h has the rules.
#ifndef ISOKERN_HPP
#define ISOKERN_HPP

#include <isokern.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace isokern {

class Error : public std::runtime_error {
 public:
  Error(isokern_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  isokern_status status() const noexcept { return status_; }

 private:
  isokern_status status_;
};

// Throws the error of a call into the C interface.
inline void check(isokern_status status) {
  if (status != ISOKERN_OK) throw Error(status, isokern_last_error());
}

// The code of a number's type. Anything else is bytes.
template <class T>
constexpr isokern_type type_of() {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                "only plain data can cross to a device; pass memory as a Buffer");
  if constexpr (std::is_same_v<T, float>) return ISOKERN_TYPE_F32;
  if constexpr (std::is_same_v<T, double>) return ISOKERN_TYPE_F64;
  if constexpr (std::is_integral_v<T>) {
    constexpr bool is_signed = std::is_signed_v<T>;
    switch (sizeof(T)) {
      case 1: return is_signed ? ISOKERN_TYPE_I8 : ISOKERN_TYPE_U8;
      case 2: return is_signed ? ISOKERN_TYPE_I16 : ISOKERN_TYPE_U16;
      case 4: return is_signed ? ISOKERN_TYPE_I32 : ISOKERN_TYPE_U32;
      case 8: return is_signed ? ISOKERN_TYPE_I64 : ISOKERN_TYPE_U64;
    }
  }
  return ISOKERN_TYPE_BYTES;
}

namespace detail {

struct Destroy {
  void operator()(isokern_device* it) const noexcept { isokern_device_destroy(it); }
  void operator()(isokern_buffer* it) const noexcept { isokern_buffer_destroy(it); }
  void operator()(isokern_queue* it) const noexcept { isokern_queue_destroy(it); }
  void operator()(isokern_arrays* it) const noexcept { isokern_arrays_destroy(it); }
};

template <class Handle>
class Owner {
 public:
  // Takes over a handle of the C interface.
  explicit Owner(Handle* handle) noexcept : handle_(handle) {}

  Handle* get() const noexcept { return handle_.get(); }

 private:
  std::unique_ptr<Handle, Destroy> handle_;
};

// Calls a function whose last parameter is its result.
template <class Result, class Function, class... Arguments>
Result result_of(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

// It saturates at a count that the library refuses. SIZE_MAX would mean the rest of a buffer.
constexpr size_t product(size_t count, size_t factor) {
  return factor == 0 || count < SIZE_MAX / factor ? count * factor : SIZE_MAX - 1;
}

// The elements that the C interface counts in some values of T.
template <class T>
struct Elements {
  static constexpr isokern_type type = type_of<T>();
  static constexpr size_t in(size_t count) {
    return product(count, type == ISOKERN_TYPE_BYTES ? sizeof(T) : 1);
  }
};

template <class T, size_t N>
struct Elements<std::array<T, N>> {
  static constexpr isokern_type type = Elements<T>::type;
  static constexpr size_t in(size_t count) { return Elements<T>::in(product(count, N)); }
};

}  // namespace detail

// An array on a device. T is a number, a std::array or a struct without padding.
template <class T>
class Buffer : public detail::Owner<isokern_buffer> {
  using Elements = detail::Elements<T>;

 public:
  Buffer(isokern_buffer* handle, size_t size) noexcept : Owner(handle), size_(size) {}

  size_t size() const noexcept { return size_; }

  void write(const T* values, size_t count, size_t first = 0) {
    check(isokern_buffer_write(get(), Elements::in(first), Elements::in(count), values));
  }

  void read(T* values, size_t count, size_t first = 0) const {
    check(isokern_buffer_read(get(), Elements::in(first), Elements::in(count), values));
  }

  std::vector<T> to_vector() const {
    std::vector<T> values(size_);
    read(values.data(), size_);
    return values;
  }

  // Some of the elements, as an argument of a launch.
  isokern_argument part(size_t first, size_t count) const {
    // A buffer that was moved from would pass for an absent one.
    if (!get()) throw Error(ISOKERN_ERROR_ARGUMENT, "an argument's buffer is null");
    return {sizeof(isokern_argument), get(), nullptr, 0, Elements::in(first), Elements::in(count)};
  }

 private:
  size_t size_;
};

namespace detail {

inline isokern_argument argument(const isokern_argument& given) { return given; }

inline isokern_argument argument(std::nullptr_t) { return ISOKERN_ABSENT; }

template <class T>
isokern_argument argument(const Buffer<T>& buffer) {
  return buffer.part(0, buffer.size());
}

template <class T>
isokern_argument argument(const T& value) {
  return {sizeof(isokern_argument), nullptr, &value, Elements<T>::type, 0, Elements<T>::in(1)};
}

template <class Launch, class Handle, class... Arguments>
void launch(Launch call, Handle* on, const char* kernel, size_t units, const Arguments&... given) {
  const std::array<isokern_argument, sizeof...(Arguments)> arguments{detail::argument(given)...};
  check(call(on, kernel, units, arguments.data(), arguments.size()));
}

template <class Struct>
Struct* sized(Struct& given) {
  given.struct_size = sizeof given;
  return &given;
}

}  // namespace detail

// The elements of one of some Arrays, which must outlive it.
template <class T>
struct ArrayView {
  const T* data;
  size_t size;
  std::vector<size_t> shape;

  const T* begin() const noexcept { return data; }
  const T* end() const noexcept { return data + size; }
  const T& operator[](size_t index) const noexcept { return data[index]; }
};

// A pipeline's output, or generated input.
class Arrays : public detail::Owner<isokern_arrays> {
 public:
  using Owner::Owner;

  std::vector<isokern_array> list() const {
    std::vector<isokern_array> all(detail::result_of<size_t>(isokern_arrays_count, get()));
    for (size_t i = 0; i < all.size(); ++i) {
      check(isokern_arrays_at(get(), i, detail::sized(all[i])));
    }
    return all;
  }

  template <class T>
  ArrayView<T> view(const char* name) const& {
    isokern_array array{};
    check(isokern_arrays_find(get(), name, detail::sized(array)));
    if (array.type != type_of<T>()) {
      throw Error(ISOKERN_ERROR_ARGUMENT, "array `" + std::string(name) + "` has another type");
    }
    return {static_cast<const T*>(array.data), array.bytes / sizeof(T),
            {array.shape, array.shape + array.rank}};
  }

  template <class T>
  ArrayView<T> view(const char*) && = delete;
};

inline Arrays generate(const char* pipeline, size_t size, std::uint64_t seed) {
  return Arrays(
      detail::result_of<isokern_arrays*>(isokern_pipeline_generate, pipeline, size, seed));
}

// A pipeline's input. It borrows arrays and copies settings. A name replaces its earlier entry.
class Input {
 public:
  template <class T>
  Input& add(const std::string& name, const T* data, std::vector<size_t> shape) {
    static_assert(type_of<T>() != ISOKERN_TYPE_BYTES, "a pipeline's arrays hold numbers");
    size_t bytes = sizeof(T);
    for (size_t length : shape) bytes *= length;
    entries_[name] = {type_of<T>(), std::move(shape), data, bytes, {}};
    return *this;
  }

  template <class T>
  Input& add(const std::string& name, const std::vector<T>& column) {
    return add(name, column.data(), {column.size()});
  }

  Input& add(const Arrays& arrays) {
    for (const isokern_array& it : arrays.list()) {
      entries_[it.name] = {it.type, {it.shape, it.shape + it.rank}, it.data, it.bytes, {}};
    }
    return *this;
  }

  template <class T>
  Input& add(const std::string&, std::vector<T>&&) = delete;
  Input& add(Arrays&&) = delete;

  template <class T>
  Input& set(const std::string& name, T value) {
    const auto copy = std::make_shared<T>(value);
    add(name, copy.get(), {}).entries_[name].setting = copy;
    return *this;
  }

  std::vector<isokern_array> list() const {
    std::vector<isokern_array> all;
    for (const auto& [name, it] : entries_) {
      all.push_back({sizeof(isokern_array), name.c_str(), it.type, it.shape.size(),
                     it.shape.data(), it.data, it.bytes});
    }
    return all;
  }

 private:
  struct Entry {
    isokern_type type;
    std::vector<size_t> shape;
    const void* data;
    size_t bytes;
    std::shared_ptr<void> setting;
  };
  std::map<std::string, Entry> entries_;
};

class Queue : public detail::Owner<isokern_queue> {
 public:
  using Owner::Owner;

  // As Device::launch, without waiting.
  template <class... Arguments>
  void launch(const char* kernel, size_t units, const Arguments&... arguments) {
    detail::launch(isokern_queue_launch, get(), kernel, units, arguments...);
  }

  void finish() { check(isokern_queue_finish(get())); }
};

// The wrapper sets the struct_size of all options.
class Device : public detail::Owner<isokern_device> {
 public:
  using Owner::Owner;

  static size_t count(const char* backend, const isokern_library* library = nullptr) {
    return detail::result_of<size_t>(isokern_device_count, library, backend);
  }

  static Device open(const char* name, const isokern_library* library = nullptr,
                     isokern_device_options options = {}) {
    return made_by(isokern_device_open, library, name, detail::sized(options));
  }

  // parallel_for(count, body) calls body(i) for each i below count. It must not throw, and must
  // outlive the device and its buffers.
  template <class ParallelFor>
  static Device on_thread_pool(ParallelFor& parallel_for, size_t threads,
                               const isokern_library* library = nullptr,
                               isokern_device_options options = {}) {
    const auto run = [](void* loop, size_t count, isokern_task task, void* data) noexcept {
      (*static_cast<ParallelFor*>(loop))(count, [=](size_t index) { task(data, index); });
    };
    const isokern_thread_pool pool{sizeof pool, threads, run,
                                   const_cast<std::remove_const_t<ParallelFor>*>(&parallel_for)};
    return made_by(isokern_device_on_thread_pool, library, &pool, detail::sized(options));
  }

  template <class ParallelFor, class... Rest>
  static Device on_thread_pool(const ParallelFor&&, Rest...) = delete;

  static Device on_stream(const char* backend, void* stream,
                          const isokern_library* library = nullptr,
                          isokern_device_options options = {}) {
    return made_by(isokern_device_on_stream, library, backend, stream, detail::sized(options));
  }

  Device with_stream(void* stream) const {
    return made_by(isokern_device_with_stream, get(), stream);
  }

  std::string name() const { return detail::result_of<const char*>(isokern_device_name, get()); }

  template <class T>
  Buffer<T> zeroed(size_t size) const {
    return buffer<T>(isokern_buffer_create, size);
  }

  template <class T>
  Buffer<T> upload(const std::vector<T>& values) const {
    Buffer<T> copy = zeroed<T>(values.size());
    copy.write(values.data(), values.size());
    return copy;
  }

  // The memory is a pointer, or on OpenCL a cl_mem.
  template <class T>
  Buffer<T> borrow(void* memory, size_t size) const {
    return buffer<T>(isokern_buffer_borrow, size, memory);
  }

  // Each argument is a Buffer or a part of one, a value, or nullptr for an absent Option.
  template <class... Arguments>
  void launch(const char* kernel, size_t units, const Arguments&... arguments) const {
    detail::launch(isokern_device_launch, get(), kernel, units, arguments...);
  }

  Arrays run(const char* pipeline, const Input& input,
             isokern_pipeline_options options = {}) const {
    const std::vector<isokern_array> all = input.list();
    return Arrays(detail::result_of<isokern_arrays*>(
        isokern_pipeline_run, get(), pipeline, all.data(), all.size(), detail::sized(options)));
  }

  Queue queue() const {
    return Queue(detail::result_of<isokern_queue*>(isokern_queue_create, get()));
  }

  void preload() const { check(isokern_device_preload(get())); }

  void finish() const { check(isokern_device_finish(get())); }

 private:
  template <class... Call>
  static Device made_by(Call... call) {
    return Device(detail::result_of<isokern_device*>(call...));
  }

  template <class T, class Make, class... Memory>
  Buffer<T> buffer(Make make, size_t size, Memory... memory) const {
    const auto type = detail::Elements<T>::type;
    const size_t count = detail::Elements<T>::in(size);
    return {detail::result_of<isokern_buffer*>(make, get(), type, count, memory...), size};
  }
};

inline void write_bundle(const isokern_library* library,
                         const std::vector<const char*>& architectures, const char* path) {
  check(isokern_bundle_write(library, architectures.data(), architectures.size(), path));
}

}  // namespace isokern

#endif  // ISOKERN_HPP
