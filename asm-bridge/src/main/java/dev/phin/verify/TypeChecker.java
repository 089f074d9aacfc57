package dev.phin.verify;

import dev.phin.bytecode.Insns;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;

/** Checks a method against its frames in one sweep, as HotSpot does from class version 50 (JVMS 4.10.1). */
final class TypeChecker {
    private static final Object[] EMPTY = {};

    private final Subject subject;
    private final Code code;
    private final Machine machine;
    private final State state;
    private final @Nullable State[] frames;
    private int @Nullable [] checkedHandlers;

    private TypeChecker(Subject subject, Code code, Rules rules) {
        this.subject = subject;
        this.code = code;
        machine = new Machine(subject, code, rules);
        state = machine.state;
        frames = new State[code.count];
    }

    static void check(Subject subject, Code code, Rules rules) {
        code.current = -1;
        new TypeChecker(subject, code, rules).run();
        code.current = -1;
    }

    private void run() {
        code.require(code.frames[code.count] == null, "a frame is past the end of the code");
        for (int entry = 0; entry < code.handlers.length; entry++) {
            code.require(code.start(entry) < code.end(entry), "an exception range is empty");
            if (!machine.isAssignable(code.caught(entry), Types.THROWABLE)) {
                throw code.error("a handler catches " + code.caught(entry) + ", which is not known to be a Throwable");
            }
        }
        boolean reached = true;
        for (int i = 0; i < code.count; i++) {
            code.current = i;
            if (!reached || code.frames[i] != null) {
                if (reached) {
                    checkJump(i);
                }
                state.assign(frame(i));
                machine.localsChanged = true;
            }
            reached = step(i, code.insns[i]);
        }
        code.require(!reached, "execution falls off the end of the code");
    }

    private boolean step(int at, AbstractInsnNode instruction) {
        StaticConstraints.check(subject, code, instruction);
        int opcode = instruction.getOpcode();
        boolean beforeSuper = state.beforeSuper;
        checkHandlers(at, beforeSuper);
        machine.execute(instruction);
        code.require(machine.deepest <= code.method.maxStack, "the stack grows beyond max_stack");
        if (opcode == Opcodes.INVOKESPECIAL) {
            checkHandlers(at, beforeSuper); // a constructor may throw with its object initialized or not
        }
        for (int target : code.targets(instruction)) {
            checkJump(target);
        }
        return Insns.fallsThrough(opcode);
    }

    private void checkHandlers(int at, boolean beforeSuper) {
        int[] covering = code.covering(at);
        if (Arrays.equals(covering, checkedHandlers) && !machine.localsChanged) {
            return;
        }
        checkedHandlers = covering;
        machine.localsChanged = false;
        for (int entry : covering) {
            int handler = code.handlers[entry];
            State frame = frame(handler);
            code.require(frame.depth == 1, "a handler's frame must have the exception alone on its stack");
            checkSlot(code.caught(entry), frame.stack[0], "stack slot ", 0, handler);
            checkLocals(frame, beforeSuper, handler);
        }
    }

    private void checkJump(int target) {
        State frame = frame(target);
        if (frame.depth != state.depth) {
            throw code.error(
                    "the stack has " + state.depth + " slots but the frame at " + target + " has " + frame.depth);
        }
        checkLocals(frame, state.beforeSuper, target);
        for (int i = 0; i < frame.depth; i++) {
            checkSlot(state.stack[i], frame.stack[i], "stack slot ", i, target);
        }
    }

    private void checkLocals(State frame, boolean beforeSuper, int target) {
        if (beforeSuper && !frame.beforeSuper) {
            throw code.error("the frame at " + target + " has no local with the uninitialized this");
        }
        Object[] wanted = frame.locals;
        Object[] found = state.locals;
        for (int i = 0; i < wanted.length; i++) {
            if (!found[i].equals(wanted[i])) {
                checkSlot(found[i], wanted[i], "local ", i, target);
            }
        }
    }

    private void checkSlot(Object found, Object wanted, String kind, int slot, int target) {
        if (!machine.isAssignable(found, wanted)) {
            throw code.error("the frame at " + target + " needs " + Types.describe(wanted) + " in " + kind + slot
                    + " but finds " + Types.describe(found));
        }
    }

    private State frame(int at) {
        State frame = frames[at];
        if (frame == null) {
            FrameNode node = code.frames[at];
            if (node == null || node.type != Opcodes.F_NEW) {
                throw code.error("instruction " + at + " needs " + (node == null ? "a frame" : "an expanded frame"));
            }
            Object[] locals = slots(node.local);
            Object[] stack = slots(node.stack);
            code.require(locals.length <= code.method.maxLocals, "a frame has more locals than max_locals");
            code.require(stack.length <= code.method.maxStack, "a frame's stack is deeper than max_stack");
            frame = new State(locals, stack, stack.length, false);
            for (Object type : locals) {
                frame.beforeSuper |= type == Types.UNINITIALIZED_THIS;
            }
            frames[at] = frame;
        }
        return frame;
    }

    private Object[] slots(@Nullable List<Object> entries) {
        if (entries == null || entries.isEmpty()) {
            return EMPTY;
        }
        Object[] slots = new Object[entries.size()];
        int count = 0;
        for (int i = 0; i < entries.size(); i++) {
            Object type = entries.get(i);
            if (type instanceof Integer constant) {
                type = Types.constant(constant);
            } else if (type instanceof LabelNode label) {
                int at = code.at(label);
                boolean isNew = at < code.count && code.insns[at].getOpcode() == Opcodes.NEW;
                code.require(isNew, "an uninitialized object in a frame does not name a new instruction");
                type = code.insns[at];
            }
            if (count + Types.size(type) > slots.length) {
                slots = Arrays.copyOf(slots, 2 * entries.size());
            }
            slots[count++] = type;
            if (Types.size(type) == 2) {
                slots[count++] = Types.HALF;
            }
        }
        return count == slots.length ? slots : Arrays.copyOf(slots, count);
    }
}
