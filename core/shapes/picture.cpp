#include "picture.h"

#include <cmath>

namespace es {
namespace {

std::string_view base64Of(const Json &value)
{
    constexpr std::string_view marker = ";base64,";
    constexpr std::size_t longestPrefix = 64;
    const auto *text = value.get_ptr<const std::string *>();
    const std::string_view whole = text ? std::string_view(*text) : std::string_view();
    const std::size_t at =
        whole.starts_with("data:") ? whole.substr(0, longestPrefix).find(marker) : std::string_view::npos;
    return at == std::string_view::npos ? whole : whole.substr(at + marker.size());
}

/// By how PNG, JPEG and GIF files begin.
bool isImageFile(const Json &value)
{
    constexpr std::size_t shortest = 32;
    const std::string_view text = base64Of(value);
    return text.size() > shortest
           && (text.starts_with("iVBORw0KGgo") || text.starts_with("/9j/") || text.starts_with("R0lGOD"));
}

bool isChannelCount(int count)
{
    return count == 1 || count == 3 || count == 4;
}

/// Nested lists of numbers are measured by their first items, and a flat list by its sibling fields.
std::vector<int> dimensionsOf(const ObservedField &field)
{
    std::vector<int> sizes;
    const Json *inner = &field.value;
    for (; inner->is_array() && !inner->empty(); inner = &inner->front())
        sizes.push_back(static_cast<int>(inner->size()));
    return !inner->is_number() ? std::vector<int>() : sizes.size() == 1 ? field.flatShape() : sizes;
}

bool startsWithInteger(const Json &value)
{
    return value.is_array() ? startsWithInteger(value.front()) : value.is_number_integer();
}

/// A small array of small whole numbers names kinds of cell. As colours they would all be black.
bool holdsCodes(const Json &value, const std::vector<int> &sizes)
{
    constexpr int largestSide = 64;
    constexpr int largestCode = 20;
    if (sizes.size() != 3 || std::ranges::max(sizes) > largestSide || !value.front().is_array())
        return false;
    const auto all = [](const Json &list, const auto &holds) {
        return std::ranges::all_of(itemsOf(list), holds);
    };
    bool hasCode = false;
    return all(value,
               [&](const Json &row) {
                   return all(row, [&](const Json &cell) {
                       return all(cell, [&](const Json &number) {
                           hasCode = hasCode || number > 1;
                           return number.is_number_integer() && number <= largestCode;
                       });
                   });
               })
           && hasCode;
}

void flattenNumbers(const Json &value, std::vector<float> &numbers)
{
    for (const Json &item : value.get_ref<const Json::array_t &>()) {
        if (item.is_array())
            flattenNumbers(item, numbers);
        else
            numbers.push_back(item.is_number() ? item.get<float>() : 0.0F);
    }
}

} // namespace

bool looksLikePicture(const ObservedField &field)
{
    static const QRegularExpression names("screen|image|img|pixel|frame|camera|rgb|photo|render");
    constexpr int smallestSide = 8;
    if (isImageFile(field.value.is_array() && !field.value.empty() ? field.value.front() : field.value))
        return true;
    const std::vector<int> sizes = dimensionsOf(field);
    if (holdsCodes(field.value, sizes))
        return false;
    const bool isCalledOne =
        field.isNamed(names) || field.isDescribedAs("pixel") || field.isDescribedAs("image");
    if (sizes.size() != 3)
        return sizes.size() == 2 && isCalledOne;
    if (isCalledOne)
        return isChannelCount(sizes[2]) || isChannelCount(sizes[0]);
    // Planes of fractions are more often features than colours.
    return sizes[2] == 3 && std::min(sizes[0], sizes[1]) >= smallestSide && startsWithInteger(field.value);
}

QByteArrayList imageFilesOf(const Json &value)
{
    constexpr qsizetype most = 16;
    QByteArrayList files;
    for (const Json &item : value) {
        const std::string_view text = base64Of(item);
        if (text.empty() || files.size() == most)
            break;
        files.append(QByteArray::fromBase64(
            QByteArray::fromRawData(text.data(), static_cast<qsizetype>(text.size()))));
    }
    return files;
}

Pixels pixelsOf(const ObservedField &field, const BoardStyle &style)
{
    std::vector<int> sizes = dimensionsOf(field);
    if (isNumberList(field.value) && style.rows > 0 && style.columns > 0)
        sizes = {style.rows, style.columns,
                 static_cast<int>(std::ssize(field.value) / style.rows / style.columns)};
    if (sizes.size() == 2)
        sizes.push_back(1);
    std::vector<float> numbers;
    if (sizes.size() == 3)
        flattenNumbers(field.value, numbers);
    if (sizes.size() != 3 || sizes[2] == 0
        || static_cast<double>(numbers.size()) < 1.0 * sizes[0] * sizes[1] * sizes[2])
        return {};

    const bool channelsFirst = !isChannelCount(sizes[2]) && isChannelCount(sizes[0]);
    Pixels pixels{sizes[channelsFirst ? 2 : 1], sizes[channelsFirst ? 1 : 0]};
    const qsizetype channels = sizes[channelsFirst ? 0 : 2];
    const qsizetype count = qsizetype{pixels.width} * pixels.height;
    const float scale = std::ranges::max(numbers) <= 1.0F ? 255.0F : 1.0F;
    pixels.rgb.resize(3 * count);
    char *out = pixels.rgb.data();
    for (qsizetype pixel = 0; pixel < count; ++pixel) {
        for (qsizetype color = 0; color < 3; ++color) {
            const qsizetype channel = channels >= 3 ? color : 0;
            const float level =
                scale * numbers[channelsFirst ? channel * count + pixel : pixel * channels + channel];
            *out++ = static_cast<char>(static_cast<int>(std::clamp(level, 0.0F, 255.0F)));
        }
    }
    return pixels;
}

} // namespace es
