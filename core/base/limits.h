#pragma once

#include <QtGlobal>

#include <chrono>

/// Defaults that docs/limits.md lists. Change both together.
namespace es::limits {

inline constexpr qint64 kibibyte = 1024;
inline constexpr qint64 mebibyte = 1024 * kibibyte;

inline constexpr qint64 requestBytes = 16 * mebibyte;
inline constexpr qint64 requestHeadBytes = 64 * kibibyte;
inline constexpr std::chrono::milliseconds requestHeadTime = std::chrono::seconds(30);
inline constexpr qint64 replyBytes = 100 * mebibyte;
inline constexpr qint64 backlogBytes = 32 * mebibyte;
inline constexpr int nesting = 128;
inline constexpr int sessions = 4096;
inline constexpr int workers = 256;
inline constexpr std::chrono::milliseconds idleTime = std::chrono::minutes(30);
inline constexpr std::chrono::milliseconds drainTime = std::chrono::seconds(25);
inline constexpr std::chrono::milliseconds replyTime = std::chrono::seconds(60);
inline constexpr std::chrono::milliseconds startTime = std::chrono::minutes(2);
/// The upper limit for any timeout that users set, because QTimer counts milliseconds in an int.
inline constexpr double longestSeconds = 2'000'000;
/// File descriptors that clients may not use: Qt aborts the program if a new thread cannot get one.
inline constexpr int spareDescriptors = 16;
/// A client that would leave fewer free descriptors than this is told that the server is full.
inline constexpr int descriptorsForRefusals = 2 * spareDescriptors;
inline constexpr qint64 textFileBytes = 8 * mebibyte;
/// The secret scan unpacks an archive up to unpackedBytes, or unpackedRatio times its size if that is more.
inline constexpr qint64 unpackedBytes = 256 * mebibyte;
inline constexpr qint64 unpackedRatio = 100;
inline constexpr int archiveNesting = 4;
/// Limits on what a private copy takes from a project's repository. Link targets get as much again.
inline constexpr qint64 copiedOutsideBytes = 1024 * mebibyte;
inline constexpr qint64 copiedOutsideEntries = 20'000;
inline constexpr int yamlValues = 100'000;
inline constexpr qint64 tasks = 1'000'000;
inline constexpr qint64 taskFileBytes = 256 * mebibyte;

} // namespace es::limits
