// The twin of the path benchmark: Recast bakes a scene, and Detour finds paths on it.
//
// In:  the walker's radius, height, climb and slope; cells to a radius; the number of queries; the number
//      of triangles, and their corners.
// Out: the number of polygons and the seconds to bake. Then for each query, between random points of the
//      mesh: its ends, 1 if the path is complete, and its length seen from above.
// Then, for each list of queries that comes in (its length, and their numbers), the seconds that they take.

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

namespace {

// Enough that no search or path of the benchmark's is cut short.
constexpr int NODES = 65535;
constexpr int LONGEST = 16384;

struct Walker {
    float radius, height, climb, slope;
};

using Query = std::array<float, 6>;

void require(bool done, const char* what) {
    if (!done) {
        std::fprintf(stderr, "the twin could not %s\n", what);
        std::exit(1);
    }
}

double seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }

float chance() {
    static std::mt19937 random(1);
    return float(random() >> 8) / float(1 << 24);
}

// One tile, with watershed regions. Settings that are not the walker's are the defaults of Recast's demo.
int bake(const Walker& walker, float cell, const std::vector<float>& corners, dtNavMesh& mesh) {
    const float layer = walker.radius / 3;
    const int height = int(std::ceil(walker.height / layer - 1e-3f));
    const int climb = int(std::floor(walker.climb / layer + 1e-3f));
    const int radius = int(std::ceil(walker.radius / cell - 1e-3f));
    const int count = int(corners.size() / 3);
    std::vector<int> indices(count);
    std::iota(indices.begin(), indices.end(), 0);

    float low[3], high[3];
    int width, depth;
    rcCalcBounds(corners.data(), count, low, high);
    rcCalcGridSize(low, high, cell, &width, &depth);

    rcContext context(false);
    rcHeightfield& solid = *rcAllocHeightfield();
    require(rcCreateHeightfield(&context, solid, width, depth, low, high, cell, layer), "make its grid");
    std::vector<unsigned char> areas(count / 3);
    rcMarkWalkableTriangles(&context, walker.slope, corners.data(), count, indices.data(), count / 3, areas.data());
    require(rcRasterizeTriangles(&context, corners.data(), count, indices.data(), areas.data(), count / 3, solid, climb),
            "rasterize");
    rcFilterLowHangingWalkableObstacles(&context, climb, solid);
    rcFilterLedgeSpans(&context, height, climb, solid);
    rcFilterWalkableLowHeightSpans(&context, height, solid);

    rcCompactHeightfield& open = *rcAllocCompactHeightfield();
    rcContourSet& contours = *rcAllocContourSet();
    rcPolyMesh& polygons = *rcAllocPolyMesh();
    rcPolyMeshDetail& detail = *rcAllocPolyMeshDetail();
    require(rcBuildCompactHeightfield(&context, height, climb, solid, open) &&
                rcErodeWalkableArea(&context, radius, open) && rcBuildDistanceField(&context, open) &&
                rcBuildRegions(&context, open, 0, 8 * 8, 20 * 20) &&
                rcBuildContours(&context, open, 1.3f, int(12 / cell), contours) &&
                rcBuildPolyMesh(&context, contours, DT_VERTS_PER_POLYGON, polygons) &&
                rcBuildPolyMeshDetail(&context, polygons, open, 6 * cell, layer, detail),
            "bake");
    std::fill_n(polygons.flags, polygons.npolys, 1);

    dtNavMeshCreateParams tile{};
    tile.verts = polygons.verts;
    tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys;
    tile.polyAreas = polygons.areas;
    tile.polyFlags = polygons.flags;
    tile.polyCount = polygons.npolys;
    tile.nvp = polygons.nvp;
    tile.detailMeshes = detail.meshes;
    tile.detailVerts = detail.verts;
    tile.detailVertsCount = detail.nverts;
    tile.detailTris = detail.tris;
    tile.detailTriCount = detail.ntris;
    tile.walkableHeight = walker.height;
    tile.walkableRadius = walker.radius;
    tile.walkableClimb = walker.climb;
    rcVcopy(tile.bmin, polygons.bmin);
    rcVcopy(tile.bmax, polygons.bmax);
    tile.cs = cell;
    tile.ch = layer;
    tile.buildBvTree = true;
    unsigned char* data;
    int size;
    require(dtCreateNavMeshData(&tile, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)),
            "make its tile");
    return polygons.npolys;
}

struct Finder {
    dtNavMeshQuery query;
    dtQueryFilter filter;
    float reach[3];
    std::vector<dtPolyRef> corridor = std::vector<dtPolyRef>(LONGEST);
    std::vector<float> points = std::vector<float>(3 * LONGEST);
    int count = 0;

    // What a user calls for one path. It says whether the path is complete.
    bool find(const Query& ends) {
        dtPolyRef first, last;
        float from[3], to[3];
        int length = count = 0;
        query.findNearestPoly(&ends[0], reach, &filter, &first, from);
        query.findNearestPoly(&ends[3], reach, &filter, &last, to);
        if (query.findPath(first, last, from, to, &filter, corridor.data(), &length, LONGEST) != DT_SUCCESS) return false;
        query.findStraightPath(from, to, corridor.data(), length, points.data(), nullptr, nullptr, &count, LONGEST);
        return true;
    }

    double length() const {
        double sum = 0;
        for (int i = 3; i < 3 * count; i += 3) sum += std::hypot(points[i] - points[i - 3], points[i + 2] - points[i - 1]);
        return sum;
    }
};

}  // namespace

int main() {
    Walker walker;
    float cells;
    size_t asked, triangles;
    std::cin >> walker.radius >> walker.height >> walker.climb >> walker.slope >> cells >> asked >> triangles;
    std::vector<float> corners(9 * triangles);
    for (float& coordinate : corners) std::cin >> coordinate;
    require(bool(std::cin), "read the scene");

    dtNavMesh mesh;
    double began = seconds();
    const int polygons = bake(walker, walker.radius / cells, corners, mesh);
    std::printf("%d %g\n", polygons, seconds() - began);

    Finder finder{{}, {}, {2 * walker.radius, walker.height / 2, 2 * walker.radius}};
    require(dtStatusSucceed(finder.query.init(&mesh, NODES)), "make its query");
    std::vector<Query> queries(asked);
    for (Query& ends : queries) {
        dtPolyRef polygon;
        for (int end : {0, 3}) {
            while (dtStatusFailed(finder.query.findRandomPoint(&finder.filter, chance, &polygon, &ends[end]))) {}
        }
        const bool complete = finder.find(ends);
        for (float coordinate : ends) std::printf("%.9g ", coordinate);
        std::printf("%d %.9g\n", complete, finder.length());
    }

    for (size_t count; std::fflush(stdout) == 0 && std::cin >> count;) {
        std::vector<size_t> chosen(count);
        for (size_t& number : chosen) std::cin >> number;
        began = seconds();
        for (size_t number : chosen) finder.find(queries[number]);
        std::printf("%g\n", seconds() - began);
    }
}
