package dev.phin.stack;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves a push from behind a branch to ahead of it, where a {@code pop} on the other path costs less than it saves. */
final class Carries {
    private static final int MAX_TESTS = 8;

    private Carries() {}

    /** Returns whether anything moved. Chunks may then have become unreachable. */
    static boolean carry(Method method) {
        boolean changed = false;
        for (Chunk chunk : method.chunks) {
            changed |= !method.staysReadable() && presetResult(chunk);
        }
        for (Chunk chunk : method.chunks) {
            changed |= chunk.exit.kind == Step.Kind.BRANCH && keepTested(chunk);
        }
        return changed;
    }

    /** {@code c ? f() : 0} pushes the 0 first and replaces it if need be, which saves the jump over it. */
    private static boolean presetResult(Chunk arm) {
        Step push = arm.first();
        if (!push.isPush()
                || push.next != arm.exit
                || arm.exit.kind != Step.Kind.GOTO
                || arm.exit.pops != push.pushes
                || !arm.exit.links[0].moves.isEmpty()
                || !isEnteredOnlyByBranches(arm)) {
            return false;
        }
        Link[] last = arm.incoming.getLast().from.exit.links;
        Chunk other = last[last[0].to == arm ? 1 : 0].to;
        Chunk first = other != arm && isEnteredOnlyByBranches(other) ? firstTest(arm, other) : null;
        Step place = first == null ? null : underOperands(first, push);
        if (place == null) {
            return false;
        }
        push.copy().before(place);
        discard(push, other);
        push.remove();
        Chunk join = arm.exit.links[0].to;
        for (Link link : arm.incoming) {
            link.to = join;
            join.incoming.add(link);
        }
        arm.incoming.clear();
        return true;
    }

    /** A value that is tested and then used at once stays on the stack, if that spares it a slot. */
    private static boolean keepTested(Chunk test) {
        Chunk a = test.exit.links[0].to;
        Chunk b = test.exit.links[1].to;
        if (a.incoming.size() != 1 || b.incoming.size() != 1 || !a.stackParams.isEmpty() || !b.stackParams.isEmpty()) {
            return false;
        }
        return keepTested(test, a, b) || keepTested(test, b, a);
    }

    private static boolean keepTested(Chunk test, Chunk user, Chunk other) {
        Step load = user.first();
        Local local = load.kind == Step.Kind.LOAD ? load.local : null;
        if (local == null || local.loads != (other.first().loads(local) ? 3 : 2)) {
            return false;
        }
        Step place = underOperands(test, load);
        if (place == null || !place.loads(local) || place.previous != local.store) {
            return false;
        }
        load.copy().before(place);
        discard(load, other);
        load.remove();
        return true;
    }

    private static void discard(Step push, Chunk chunk) {
        if (push.kind == Step.Kind.LOAD && chunk.first().loads(push.local)) {
            chunk.first().remove();
        } else {
            Step.pop(push.pushes).before(chunk.first());
        }
    }

    private static boolean isEnteredOnlyByBranches(Chunk chunk) {
        for (Link link : chunk.incoming) {
            if (link.caught != null
                    || link.from.exit.kind != Step.Kind.BRANCH
                    || !link.isForward()
                    || !link.moves.isEmpty()) {
                return false;
            }
        }
        return !chunk.incoming.isEmpty() && chunk.stackParams.isEmpty();
    }

    /** The first of a group of tests that alone leads to two chunks, and leads nowhere else; or null. */
    private static @Nullable Chunk firstTest(Chunk a, Chunk b) {
        List<Chunk> inner = new ArrayList<>(List.of(a, b));
        List<Chunk> frontier = new ArrayList<>();
        addSources(a, frontier);
        addSources(b, frontier);
        while (frontier.size() > 1) {
            Chunk latest = frontier.getFirst();
            for (Chunk chunk : frontier) {
                latest = chunk.index > latest.index ? chunk : latest;
            }
            if (inner.size() > MAX_TESTS || inner.contains(latest) || !isEnteredOnlyByBranches(latest)) {
                return null;
            }
            frontier.remove(latest);
            inner.add(latest);
            addSources(latest, frontier);
        }
        Chunk first = frontier.getFirst();
        for (int i = 2; i <= inner.size(); i++) {
            Chunk test = i < inner.size() ? inner.get(i) : first;
            boolean stays = inner.contains(test.exit.links[0].to) && inner.contains(test.exit.links[1].to);
            if (!stays || (test != first && !isSelfContained(test))) {
                return null;
            }
        }
        return inner.contains(first) ? null : first;
    }

    private static void addSources(Chunk chunk, List<Chunk> sources) {
        for (Link link : chunk.incoming) {
            if (!sources.contains(link.from) && sources.size() <= MAX_TESTS) {
                sources.add(link.from);
            }
        }
    }

    /** Does it leave the stack as it found it, never reaching under what it pushed? */
    private static boolean isSelfContained(Chunk chunk) {
        int height = 0;
        for (Step step = chunk.first(); step != chunk.head; step = step.next) {
            if (step.pops > height) {
                return false;
            }
            height += step.pushes - step.pops;
        }
        return height == 0;
    }

    /** The step ahead of which a push ends up just under the operands of a chunk's exit; null if there is none. */
    private static @Nullable Step underOperands(Chunk chunk, Step push) {
        Step step = chunk.startOfExit();
        for (Step within = step; within != null && within != chunk.exit; within = within.next) {
            if (within.kind == Step.Kind.STORE && within.local == push.local) {
                return null;
            }
        }
        // A local must be there already: made ahead of the place, not by a later test.
        Local local = push.local;
        return local == null || local.chunk.index <= chunk.index ? step : null;
    }
}
