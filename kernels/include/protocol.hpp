// The JSON lines that a benchmark prints for the runner, and the name=value arguments that it gets.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace kg {

class Json {
 public:
  Json& text(const std::string& name, const std::string& value) { return raw(name, quote(value)); }
  Json& number(const std::string& name, double value) { return raw(name, format(value, "%.15g")); }
  Json& object(const std::string& name, const Json& value) { return raw(name, value.str()); }

  Json& numbers(const std::string& name, const std::vector<double>& values) {
    std::string list;
    for (double value : values) list += (list.empty() ? "" : ",") + format(value, "%.6g");
    return raw(name, "[" + list + "]");
  }

  std::string str() const { return "{" + fields + "}"; }

  // Flushed at once, so that the log shows how far a program came before it hung.
  void print() const {
    std::puts(str().c_str());
    std::fflush(stdout);
  }

 private:
  Json& raw(const std::string& name, const std::string& value) {
    fields += (fields.empty() ? "" : ",") + quote(name) + ":" + value;
    return *this;
  }

  static std::string format(double value, const char* pattern) {
    char digits[32];
    std::snprintf(digits, sizeof digits, pattern, value);
    return std::isfinite(value) ? digits : "null";
  }

  static std::string quote(const std::string& value) {
    std::string quoted = "\"";
    for (char letter : value) {
      if (letter == '"' || letter == '\\') quoted += '\\';
      quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return quoted + "\"";
  }

  std::string fields;
};

inline Json message(const std::string& kind) { return Json().text("knowngood", kind); }

class Arguments {
 public:
  Arguments(int count, char** values) : words(values + 1, values + count) {}

  std::string text(const std::string& name, const std::string& fallback) const {
    for (const std::string& word : words) {
      if (word.rfind(name + "=", 0) == 0) return word.substr(name.size() + 1);
    }
    return fallback;
  }

  // The fallback also stands for `auto`.
  double number(const std::string& name, double fallback) const {
    const std::string value = text(name, "auto");
    if (value == "auto") return fallback;
    char* end = nullptr;
    const double parsed = std::strtod(value.c_str(), &end);
    if (*end == '\0' && parsed > 0) return parsed;
    std::fprintf(stderr, "%s must be a positive number or auto, not \"%s\"\n", name.c_str(), value.c_str());
    std::exit(2);
  }

 private:
  std::vector<std::string> words;
};

}  // namespace kg
