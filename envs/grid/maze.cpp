#include "maze.h"

#include "level.h"

#include <envstudio/random.h>

namespace es::grid {

std::vector<std::u32string> mazeRows(int rows, int columns, std::uint64_t seed)
{
    // Rooms lie on even rows and columns, and a depth-first walk opens the walls between them.
    std::vector<std::u32string> map(rows, std::u32string(columns, U'#'));
    envstudio::Random random(seed);
    std::vector<Position> path{{0, 0}};
    map[0][0] = U'.';
    while (!path.empty()) {
        const auto [row, column] = path.back();
        std::vector<Position> closed{
            {row - 2, column}, {row + 2, column}, {row, column - 2}, {row, column + 2}};
        std::erase_if(closed, [&](Position room) {
            return room.row < 0 || room.row >= rows || room.column < 0 || room.column >= columns
                   || map[room.row][room.column] != U'#';
        });
        if (closed.empty()) {
            path.pop_back();
            continue;
        }
        const Position next = random.pick(closed);
        map[(row + next.row) / 2][(column + next.column) / 2] = U'.';
        map[next.row][next.column] = U'.';
        path.push_back(next);
    }
    // With an even side the corner is no room, and is reached from the nearest one.
    map[rows - 1][(columns - 1) & ~1] = U'.';
    map[rows - 1][columns - 1] = U'G';
    map[0][0] = U'S';
    return map;
}

} // namespace es::grid
