// SPDX-License-Identifier: MIT
//
// How a type declares its fields. That one declaration gives its schema, its parsing and its writing:
//
//     struct Bet
//     {
//         int coins = 1;
//         void declare(auto &field) { field("coins", coins, {.about = "The stake", .minimum = 1}); }
//     };
//
// An enum whose values count from 0 is declared by a function beside it:
//
//     constexpr auto choices(Side) { return std::array{"heads", "tails"}; }
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace envstudio {

struct Field
{
    std::string_view about = {};
    /// Bounds of a number, or of the length of a text or list.
    std::optional<std::int64_t> minimum = {};
    std::optional<std::int64_t> maximum = {};
    /// Bounds of a floating-point number, where whole ones will not do.
    std::optional<double> lowest = {};
    std::optional<double> highest = {};
    /// The field may be left out, and then keeps its initial value. Reset arguments always may.
    bool hasDefault = false;
    /// An empty std::optional is left out of the output rather than written as null.
    bool omitIfEmpty = false;
};

struct NoFields
{
    void declare(auto & /*field*/) {}
};

namespace detail {

struct AnyVisitor
{
    template<typename T>
    void operator()(std::string_view, T &, const Field & = {})
    {
    }
};

template<typename T>
concept Record = requires(T value, AnyVisitor visitor) { value.declare(visitor); };

template<typename T>
concept Choice = std::is_enum_v<T> && requires(T value) { choices(value).size(); };

template<typename T>
concept Integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template<typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template<typename T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

template<typename T>
concept Map = std::is_same_v<typename T::key_type, std::string> && requires { typename T::mapped_type; };

template<typename T>
constexpr void rejectType()
{
    static_assert(sizeof(T) == 0,
                  "A field must be a bool, a number, a std::string, an enum with choices(), a "
                  "struct with declare(), or an optional, vector or string-keyed map of those.");
}

} // namespace detail
} // namespace envstudio
