/* A region's steps as a graph of what must come before what. Accelerators' subgraphs are found in
 * it, and the steps are then put in an order that keeps each subgraph together. */
#ifndef ONNXCC_TASKS_H
#define ONNXCC_TASKS_H

#include "optimise/passes.h"

typedef struct task task;
typedef LIST(task *) task_list;

/* One step, or the steps of one claimed node. */
struct task {
    occ_node *claimed; /* or NULL */
    step_list steps;
    value_list needs; /* what its live steps read, and a claimed node's inputs */
    task_list before;
    task *leader; /* of its subgraph, or on the way to that one; itself if it is alone */

    /* These serve the leader, for its whole subgraph. */
    task_list members; /* in the region's order */
    task_list after;
    size_t waits_for; /* tasks, while the region is being reordered */
    size_t search;    /* the latest that has passed it */
};

/* tasks.c */
/* The steps that an accelerator would replace; none if the node is not to be offered. */
step_list steps_to_claim(occ_node *node);
/* `claims` has, by step, the claimed node whose steps_to_claim it is among. */
task_list find_tasks(program *owner, const region *within, const map *claims);

/* grow.c */
task *leader_of(task *each);
/* Joins claimed tasks wherever one reads another and no cycle comes of it. Sets `members`, and
 * leaves in each leader's `after` the tasks that wait for its subgraph. */
void grow_subgraphs(context *ctx, task_list tasks);

#endif
