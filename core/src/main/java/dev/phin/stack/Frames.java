package dev.phin.stack;

import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows the types of the slots and the stack through finished code as the verifier will, and declares a frame at
 * each target. The exception table comes out of the same walk, since a handler's frame must fit all that it covers.
 */
final class Frames {
    private static final int MAX_RETRIES = 2;

    private final Method method;
    private final List<Step> steps;
    private final @Nullable Site[] sites;
    private final @Nullable Object[] slots;
    private final List<@Nullable Object> stack = new ArrayList<>();
    private HandlerTable handlers;
    private int maxStack;

    private Frames(Method method, List<Step> steps) {
        this.method = method;
        this.steps = steps;
        sites = new Site[steps.size()];
        slots = new Object[method.slots];
        handlers = new HandlerTable(this);
    }

    static Frames declare(Method method, List<Step> steps) {
        Frames frames = new Frames(method, steps);
        // A loop's frame is chosen before its back edges are seen. If one refutes it, the walk is repeated.
        for (int retries = 0; !frames.walk(); retries++) {
            frames.handlers = new HandlerTable(frames);
            for (Site site : frames.sites) {
                if (site != null) {
                    site.reset(retries >= MAX_RETRIES);
                }
            }
        }
        return frames;
    }

    int maxStack() {
        return maxStack;
    }

    List<StackCode.Handler> handlers() {
        return handlers.entries();
    }

    Site siteOf(Chunk chunk) {
        Site site = sites[chunk.index];
        if (site == null) {
            site = new Site(method, chunk);
            sites[chunk.index] = site;
        }
        return site;
    }

    private boolean walk() {
        Arrays.fill(slots, null);
        stack.clear();
        List<Object> previous = new ArrayList<>();
        for (Local parameter : method.parameters()) {
            slots[parameter.slot()] = parameter.type;
            previous.add(parameter.type);
        }
        boolean fallsIn = true;
        for (Step step : steps) {
            Chunk chunk = step.chunk;
            if (chunk != null && chunk.isTarget) {
                if (fallsIn) {
                    siteOf(chunk).arrive(slots, stack);
                }
                step.frame = enter(chunk, previous);
                previous = step.frame.locals();
            }
            handlers.visit(step, slots);
            execute(step);
            maxStack = Math.max(maxStack, stack.size());
            for (int i = 0; i < step.links.length && step.kind != Step.Kind.INST; i++) {
                siteOf(step.links[i].to).arrive(slots, stack);
            }
            fallsIn = step.fallsThrough();
        }
        handlers.closeAll();
        for (int i = 0; i < sites.length && method.chunks.size() > 1; i++) {
            Site site = sites[i];
            if (site != null && site.isRefuted()) {
                return false;
            }
        }
        return true;
    }

    private Frame enter(Chunk chunk, List<Object> previous) {
        Frame frame = siteOf(chunk).declare(previous, nextSite(chunk));
        int slot = 0;
        for (Object item : frame.locals()) {
            set(slot++, item.equals(Type.VOID) ? null : item);
            if (Site.size(item) == 2) {
                set(slot++, null);
            }
        }
        while (slot < slots.length) {
            set(slot++, null);
        }
        stack.clear();
        for (Object item : frame.stack()) {
            push(item);
        }
        maxStack = Math.max(maxStack, stack.size());
        return frame;
    }

    private @Nullable Site nextSite(Chunk chunk) {
        for (int i = chunk.index + 1; i < steps.size(); i++) {
            Chunk next = steps.get(i).chunk;
            if (next != null && next.isTarget) {
                return siteOf(next);
            }
        }
        return null;
    }

    private void execute(Step step) {
        int size = stack.size();
        switch (step.kind) {
            case LOAD -> push(Objects.requireNonNull(slots[step.slot], "a slot is read that holds nothing"));
            case PUSH -> push(step.type);
            case STORE -> store(step.slot, Objects.requireNonNull(stack.get(size - step.pops)));
            case DUP -> {
                for (int i = 0; i < step.words(); i++) {
                    stack.add(size - step.pops, stack.get(size - 1));
                }
            }
            case SWAP -> Collections.swap(stack, size - 1, size - 2);
            case INST -> operate(step);
            case POP, BRANCH, SWITCH, RETURN -> pop(step.pops);
            case INCREMENT, NOP, GOTO, START, RELEASE, HOLD -> {}
        }
    }

    private void operate(Step step) {
        Object receiver = step.is(Op.INIT) ? stack.get(stack.size() - step.pops) : null;
        pop(step.pops);
        if (step.pushes > 0) {
            push(step.is(Op.NEW) ? step : step.type);
        }
        if (receiver != null) {
            Collections.replaceAll(stack, receiver, step.type);
            for (int slot = 0; slot < slots.length; slot++) {
                if (receiver.equals(slots[slot])) {
                    set(slot, step.type);
                }
            }
        }
    }

    private void store(int slot, Object item) {
        pop(Site.size(item));
        Object before = slot == 0 ? null : slots[slot - 1];
        if (before != null && Site.size(before) == 2) {
            set(slot - 1, null);
        }
        set(slot, item);
        if (Site.size(item) == 2) {
            set(slot + 1, null);
        }
    }

    private void set(int slot, @Nullable Object item) {
        if (!Objects.equals(slots[slot], item)) {
            slots[slot] = item;
            handlers.noteChange(slot, item);
        }
    }

    private void push(Object item) {
        stack.add(item);
        if (Site.size(item) == 2) {
            stack.add(null);
        }
    }

    private void pop(int words) {
        for (int i = 0; i < words; i++) {
            stack.removeLast();
        }
    }
}
