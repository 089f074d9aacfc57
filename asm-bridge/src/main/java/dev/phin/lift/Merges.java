package dev.phin.lift;

import dev.phin.bytecode.UnsupportedException;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Lifetimes;
import dev.phin.ir.Literal;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FrameNode;

/** Gives a block its parameters where frames merge, and each edge into it its arguments. */
final class Merges {
    private static final int[] NO_CELLS = {};
    /** Making a parameter and finding it trivial takes about as long as looking at so many instructions. */
    private static final int PARAMETER_COST = 32;

    private final Bytecode code;
    private final BlockMap blockMap;
    private final Variables variables;
    private final DebugValueHistory debugValues;
    private final boolean isInferred;
    /** How many more edges and arguments there may be. */
    private long room;

    Merges(
            Bytecode code,
            BlockMap blockMap,
            Variables variables,
            DebugValueHistory debugValues,
            long room,
            boolean isInferred) {
        this.room = room;
        this.isInferred = isInferred;
        this.code = code;
        this.blockMap = blockMap;
        this.variables = variables;
        this.debugValues = debugValues;
    }

    /** Notes an edge into a basic block, with the frame as it is on that edge. */
    void arrive(BytecodeBlock basicBlock, Edge edge, Snapshot snapshot) {
        int[] cells = basicBlock.parameterCells;
        room -= cells == null ? 1 : cells.length;
        if (room < 0) {
            throw new UnsupportedException("it has too many edges and variables to follow");
        }
        if (cells == null) {
            basicBlock.arrivals.add(new BytecodeBlock.Arrival(edge, snapshot));
            return;
        }
        for (int cell : cells) {
            edge.addArgument(Objects.requireNonNull(snapshot.get(cell), "a slot or stack entry has no value"));
        }
    }

    /** Sets the frame to what it is at the start of a basic block, once all edges but those that close loops have come. */
    void enter(BytecodeBlock basicBlock, Block block, FrameState frame) {
        List<BytecodeBlock.Arrival> arrivals = basicBlock.arrivals;
        frame.restore(arrivals.getFirst().frame());
        if (arrivals.size() == 1 && !basicBlock.isLoopHeader) {
            basicBlock.parameterCells = NO_CELLS;
            arrivals.clear();
            return;
        }
        @Nullable Type[] declared = declaredTypes(basicBlock, frame);
        int[] cells = new int[frame.top];
        int count = 0;
        BitSet stored =
                basicBlock.isLoopHeader ? blockMap.storedInLoop(basicBlock, PARAMETER_COST * frame.slots) : null;
        for (int cell = 0; cell < frame.top; cell++) {
            Value value = frame.cells[cell];
            Type type = declared[cell];
            // No frame has dropped it, so the interpreter keeps what is there.
            boolean isOnlyHeld =
                    value != null && type == null && isInferred && cell < frame.slots && holdsObjects(basicBlock, cell);
            if (value == null
                    || !(isOnlyHeld
                            ? mayChange(basicBlock, cell, value)
                            : varies(basicBlock, cell, value, frame.slots))) {
                continue;
            }
            // A handler is also entered from code that cannot throw, so the input's verifier may not merge its slots.
            if (isOnlyHeld && !basicBlock.isLoopHeader && !basicBlock.isLanding) {
                type = commonType(basicBlock, cell, value.type());
            }
            boolean stays =
                    stored != null && cell < frame.slots && !stored.get(cell) && passesThrough(basicBlock, cell, value);
            if (type == null) {
                frame.cells[cell] = holdsReferences(basicBlock, cell) ? FrameState.ANY_OBJECT : null;
            } else if (!stays && !type.isUninitialized()) { // those come from the same instruction on every path
                Param param = block.addParam(type);
                param.setVariable(cell < frame.slots ? variables.at(cell, basicBlock.start) : null);
                debugValues.addPhi(param, value);
                frame.cells[cell] = param;
                cells[count++] = cell;
            }
        }
        basicBlock.parameterCells = Arrays.copyOf(cells, count);
        for (BytecodeBlock.Arrival arrival : arrivals) {
            arrive(basicBlock, arrival.edge(), arrival.frame());
        }
        arrivals.clear();
    }

    Type caughtType(BytecodeBlock landing) {
        return Objects.requireNonNull(typeOf(frameAt(landing).stack.getFirst()));
    }

    private boolean varies(BytecodeBlock basicBlock, int cell, Value first, int slots) {
        return (basicBlock.isLoopHeader && (cell >= slots || variables.isWrittenTwice(cell)))
                || differs(basicBlock, cell, first);
    }

    /** Like {@link #varies}, for a slot that is never read again, so that nothing shows that every path has set it. */
    private boolean mayChange(BytecodeBlock basicBlock, int slot, Value first) {
        BitSet stored = basicBlock.isLoopHeader ? blockMap.storedInLoop(basicBlock, code.count) : new BitSet();
        return stored == null
                || stored.get(slot)
                || (slot > 0 && stored.get(slot - 1))
                || differs(basicBlock, slot, first);
    }

    /** Can a loop that never stores to the slot do without a parameter, which may give a value another type or name? */
    private boolean passesThrough(BytecodeBlock basicBlock, int slot, Value first) {
        return first.type().isPrimitive()
                && (first instanceof Literal || first.variable() == variables.at(slot, basicBlock.start))
                && !differs(basicBlock, slot, first);
    }

    private static boolean differs(BytecodeBlock basicBlock, int cell, Value first) {
        List<BytecodeBlock.Arrival> arrivals = basicBlock.arrivals;
        for (int i = 1; i < arrivals.size(); i++) {
            if (arrivals.get(i).frame().get(cell) != first) {
                return true;
            }
        }
        return false;
    }

    private static boolean holdsReferences(BytecodeBlock basicBlock, int cell) {
        for (BytecodeBlock.Arrival arrival : basicBlock.arrivals) {
            Value value = arrival.frame().get(cell);
            if (value == null || !value.type().isReference()) {
                return false;
            }
        }
        return true;
    }

    private static Type commonType(BytecodeBlock basicBlock, int cell, Type first) {
        for (BytecodeBlock.Arrival arrival : basicBlock.arrivals) {
            if (!Objects.requireNonNull(arrival.frame().get(cell)).type().equals(first)) {
                return Type.OBJECT;
            }
        }
        return first;
    }

    /** Has each path left a known reference there, and some path one whose death could be noticed? */
    private static boolean holdsObjects(BytecodeBlock basicBlock, int cell) {
        boolean any = false;
        for (BytecodeBlock.Arrival arrival : basicBlock.arrivals) {
            Value value = arrival.frame().get(cell);
            if (value == null || value == FrameState.ANY_OBJECT || !value.type().isReference()) {
                return false;
            }
            any |= Lifetimes.needsHold(value);
        }
        return any;
    }

    private FrameNode frameAt(BytecodeBlock basicBlock) {
        return Objects.requireNonNull(code.frames[basicBlock.start], "no frame where paths merge");
    }

    private @Nullable Type[] declaredTypes(BytecodeBlock basicBlock, FrameState frame) {
        FrameNode declared = frameAt(basicBlock);
        @Nullable Type[] types = new Type[frame.cells.length + 1];
        fill(types, 0, declared.local);
        fill(types, frame.slots, declared.stack);
        return types;
    }

    private static void fill(@Nullable Type[] types, int start, List<Object> items) {
        int cell = start;
        for (Object item : items) {
            Type type = typeOf(item);
            types[cell] = type;
            cell += type == null ? 1 : type.size();
        }
    }

    private static @Nullable Type typeOf(Object item) {
        if (item instanceof String name) {
            return Type.reference(name);
        } else if (item.equals(Opcodes.INTEGER)) {
            return Type.INT;
        } else if (item.equals(Opcodes.TOP)) {
            return null;
        } else if (item.equals(Opcodes.LONG)) {
            return Type.LONG;
        } else if (item.equals(Opcodes.DOUBLE)) {
            return Type.DOUBLE;
        } else if (item.equals(Opcodes.FLOAT)) {
            return Type.FLOAT;
        }
        return item.equals(Opcodes.NULL) ? Type.NULL : Type.uninitialized("");
    }
}
