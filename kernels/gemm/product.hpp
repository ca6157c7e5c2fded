// A matrix product on random data, every element of which the host can check.
//
// Each row of A is one random vector, rotated by a random amount; so is each column of B, with another vector. An
// element of C then depends only on the difference of two rotations, and the host needs k^2 operations, not mnk.
#pragma once

#include <complex>
#include <numeric>

#include "formats.hpp"
#include "gpu.hpp"
#include "random.hpp"

namespace kg {

struct Dtype {
  std::string name;
  Format input, output;
  // An element may be off by this share of its own size plus the typical size.
  double tolerance;
  // Two for complex numbers.
  int parts = 1;
};

// As in BLAS, matrices are stored by columns. The layout says whether A and B are transposed: nn, nt, tn or tt.
struct Shape {
  size_t m, n, k;
  std::string layout;

  bool isTransposed(int operand) const { return layout[operand] == 't'; }
  size_t strideOfA() const { return isTransposed(0) ? k : m; }
  size_t strideOfB() const { return isTransposed(1) ? n : k; }
};

KG_ANYWHERE size_t rotation(size_t line, int operand, size_t k) { return (randomBits(line, 10 + operand) >> 8) % k; }

__global__ void rotateKernel(char* matrix, const char* vector, int elementBytes, size_t lines, size_t k, int operand, bool isAlongK) {
  for (size_t index = size_t(blockIdx.x) * blockDim.x + threadIdx.x; index < lines * k; index += size_t(gridDim.x) * blockDim.x) {
    const size_t line = isAlongK ? index / k : index % lines, depth = isAlongK ? index % k : index / lines;
    const size_t from = (depth + rotation(line, operand, k)) % k;
    for (int byte = 0; byte < elementBytes; byte++) matrix[index * elementBytes + byte] = vector[from * elementBytes + byte];
  }
}

class Product {
 public:
  static double bytesNeeded(const Dtype& dtype, const Shape& shape) {
    return dtype.parts * (double(shape.m + shape.n) * shape.k * dtype.input.bytes + double(shape.m) * shape.n * dtype.output.bytes);
  }

  Product(const Dtype& dtype, const Shape& shape, Threads& threads)
      : dtype(dtype),
        shape(shape),
        a(shape.m * shape.k * dtype.input.bytes * dtype.parts),
        b(shape.n * shape.k * dtype.input.bytes * dtype.parts),
        c(shape.m * shape.n * dtype.output.bytes * dtype.parts),
        threads(threads),
        expected(shape.k) {
    const Vector x = fill(a, shape.m, 0, shape.isTransposed(0)), y = fill(b, shape.n, 1, !shape.isTransposed(1));
    threads.split(shape.k, [&](size_t, size_t begin, size_t end) {
      for (size_t shift = begin; shift < end; shift++) {
        double real = 0, imaginary = 0;
        for (size_t depth = 0; depth < shape.k; depth++) {
          const auto left = x[depth], right = y[depth + shift - (depth + shift < shape.k ? 0 : shape.k)];
          real += left.real() * right.real() - left.imag() * right.imag();
          imaginary += left.real() * right.imag() + left.imag() * right.real();
        }
        expected[shift] = {real, imaginary};
      }
    });
  }

  double operations() const { return 2.0 * shape.m * shape.n * shape.k * dtype.parts * dtype.parts; }

  size_t countMisses() {
    const size_t m = shape.m, k = shape.k, elementBytes = dtype.output.bytes * dtype.parts;
    // The deviation of a sum of k products of numbers that are uniform in [-1, 1).
    const double typical = std::sqrt(double(k) * dtype.parts) / 3;
    std::vector<size_t> ofRows(m), wrong(threads.cpus.size());
    for (size_t row = 0; row < m; row++) ofRows[row] = rotation(row, 0, k);
    const size_t columnsAtOnce = std::max<size_t>(1, (size_t(1) << 23) / m);
    for (size_t first = 0; first < shape.n; first += columnsAtOnce) {
      const size_t length = std::min(columnsAtOnce, shape.n - first) * m;
      const char* found = c.read(first * m * elementBytes, length * elementBytes);
      threads.split(length, [&](size_t thread, size_t begin, size_t end) {
        size_t misses = 0, column = first + begin / m, row = begin % m, ofColumn = rotation(column, 1, k);
        for (size_t index = begin; index < end; index++) {
          const auto right = expected[ofColumn - ofRows[row] + (ofColumn < ofRows[row] ? k : 0)];
          const auto isClose = [&](int part, double value) {
            const double error = dtype.output.decode(found + index * elementBytes + part * dtype.output.bytes) - value;
            return std::fabs(error) <= dtype.tolerance * (std::fabs(value) + typical);
          };
          misses += !isClose(0, right.real()) || (dtype.parts == 2 && !isClose(1, right.imag()));
          if (++row == m) row = 0, ofColumn = rotation(++column, 1, k);
        }
        wrong[thread] += misses;
      });
    }
    return std::accumulate(wrong.begin(), wrong.end(), size_t(0));
  }

  const Dtype dtype;
  const Shape shape;
  Buffer a, b, c;

 private:
  using Vector = std::vector<std::complex<double>>;

  // Gives the vector as the GPU has it, after rounding to the input's format.
  Vector fill(Buffer& matrix, size_t lines, int operand, bool isAlongK) const {
    const Format& format = dtype.input;
    std::vector<char> encoded(shape.k * dtype.parts * format.bytes);
    Vector values(shape.k);
    for (size_t index = 0; index < shape.k * dtype.parts; index++) {
      double value = randomUnit(index, operand) * (format.fractionBits == 0 ? 127 : 1);
      // Hardware differs in how it rounds a float to tf32, so it gets numbers that need no rounding.
      if (dtype.name == "tf32") value = std::trunc(value * 2048) / 2048;
      char* element = encoded.data() + index * format.bytes;
      format.encode(value, element);
      if (index % dtype.parts == 0) values[index / dtype.parts].real(format.decode(element));
      else values[index / dtype.parts].imag(format.decode(element));
    }
    const Buffer vector(encoded.size());
    vector.write(0, encoded.data(), encoded.size());
    rotateKernel<<<2048, 256>>>(matrix.as<char>(), vector.as<char>(), format.bytes * dtype.parts, lines, shape.k, operand, isAlongK);
    KG_CHECK(hipGetLastError());
    KG_CHECK(hipDeviceSynchronize());
    return values;
  }

  Threads& threads;
  Vector expected;
};

}  // namespace kg
