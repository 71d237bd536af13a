/* The Louvain method: nodes move to the neighbouring community that raises modularity most, then
 * each community becomes one node, until nothing moves. */
#include "base/forest.h"
#include "cluster/auto/auto.h"

enum { MOST_PASSES = 10, NODES_FOR_ONE_MOVE = 100 };

/* Modularity alone lets a large community swallow a small one over a few edges. No node joins a
 * community that has less than this share of its degree. */
static const double LEAST_TIE = 0.03;

typedef struct {
    const kl_matrix *graph;
    uint32_t *community_of;
    double *degrees, *volumes; /* by node, and by community */
    double price;              /* of a unit of degree times a unit of volume */
    kl_accumulator ties;
    kl_cell *cells;
} mover;

static bool move_node(mover *move, uint32_t node) {
    kl_vector edges = kl_row(move->graph, node);
    for (uint32_t i = 0; i < edges.size; i++)
        if (edges.cells[i].index != node)
            kl_accumulate(&move->ties, move->community_of[edges.cells[i].index],
                          edges.cells[i].value);
    uint32_t own = move->community_of[node];
    double cost = move->price * move->degrees[node];
    move->volumes[own] -= move->degrees[node];
    uint32_t best = own;
    double most = move->ties.sums[own] - cost * move->volumes[own];
    kl_vector ties = kl_drain(&move->ties, move->cells);
    for (uint32_t i = 0; i < ties.size; i++) {
        double gain = ties.cells[i].value - cost * move->volumes[ties.cells[i].index];
        if (gain > most && ties.cells[i].value >= LEAST_TIE * move->degrees[node]) {
            best = ties.cells[i].index;
            most = gain;
        }
    }
    move->volumes[best] += move->degrees[node];
    move->community_of[node] = best;
    return best != own;
}

/* Returns each node's community, numbered from 0. */
static kl_partition move_nodes(kl_arena *arena, const kl_matrix *graph, float resolution) {
    uint32_t nodes = graph->rows;
    mover move = {graph,
                  kl_sequence(arena, nodes),
                  KL_ZEROS(arena, double, nodes),
                  KL_NEW(arena, double, nodes),
                  0,
                  kl_accumulator_new(arena, nodes),
                  KL_NEW(arena, kl_cell, nodes)};
    uint32_t *numbers = KL_ZEROS(arena, uint32_t, nodes);
    kl_partition found = {.part_of = move.community_of};
    if (!found.part_of || arena->failed)
        return found;
    double total = 0;
    for (uint32_t node = 0; node < nodes; node++) {
        kl_vector edges = kl_row(graph, node);
        for (uint32_t i = 0; i < edges.size; i++)
            move.degrees[node] += edges.cells[i].value;
        total += move.volumes[node] = move.degrees[node];
    }
    move.price = total > 0 ? resolution / total : 0;
    for (uint32_t pass = 0, moves = nodes; pass < MOST_PASSES && moves > nodes / NODES_FOR_ONE_MOVE;
         pass++) {
        moves = 0;
        for (uint32_t node = 0; node < nodes; node++)
            moves += move_node(&move, node);
    }
    for (uint32_t node = 0; node < nodes; node++) {
        uint32_t *number = &numbers[found.part_of[node]];
        *number = *number ? *number : ++found.parts;
        found.part_of[node] = *number - 1;
    }
    return found;
}

static kl_matrix contract(kl_arena *arena, const kl_matrix *graph, kl_partition by) {
    kl_matrix members = kl_parts_to_sets(arena, by.part_of, graph->rows, by.parts);
    kl_matrix smaller = kl_matrix_new(arena, by.parts, by.parts, kl_cell_count(graph));
    kl_accumulator ties = kl_accumulator_new(arena, by.parts);
    for (uint32_t part = 0; !arena->failed && part < by.parts; part++) {
        kl_vector nodes = kl_row(&members, part);
        for (uint32_t i = 0; i < nodes.size; i++) {
            kl_vector edges = kl_row(graph, nodes.cells[i].index);
            for (uint32_t j = 0; j < edges.size; j++)
                kl_accumulate(&ties, by.part_of[edges.cells[j].index], edges.cells[j].value);
        }
        kl_matrix_end_row(&smaller, kl_drain(&ties, kl_matrix_next_row(&smaller)).size);
    }
    return smaller;
}

kl_partition kl_communities(kl_arena *arena, const kl_matrix *graph, float resolution) {
    kl_partition result = {.part_of = kl_sequence(arena, graph->rows), .parts = graph->rows};
    kl_mark mark = kl_arena_mark(arena);
    for (kl_matrix level = *graph; result.part_of && !arena->failed;) {
        kl_partition step = move_nodes(arena, &level, resolution);
        if (!step.part_of || arena->failed || step.parts == level.rows)
            break;
        for (uint32_t node = 0; node < graph->rows; node++)
            result.part_of[node] = step.part_of[result.part_of[node]];
        result.parts = step.parts;
        level = contract(arena, &level, step);
    }
    kl_arena_release(arena, mark);
    return result;
}
