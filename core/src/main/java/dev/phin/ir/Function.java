package dev.phin.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method in SSA form. The first block is the entry: it has no predecessor, and its parameters are the receiver, if
 * any, and the method's own. The order of the blocks is where code layout starts from.
 */
public final class Function {
    private final ClassUnit owner;
    private final int access;
    private final String name;
    private final String descriptor;
    private final Block entry;
    private final IdentityHashMap<Block, List<Block>> insertedAfter = new IdentityHashMap<>(2);
    private List<Block> blocks = new ArrayList<>();
    private boolean orderIsStale;
    private int blockLimit;
    private int valueLimit;
    private boolean hasMonitors;
    private boolean hasDroppedHolds;
    private int inputSize;
    private Recursion recursion = Recursion.NONE;
    private @Nullable Function origin;

    /** Makes a function with an empty entry block. The caller adds it to its owner. */
    public Function(ClassUnit owner, int access, String name, String descriptor) {
        this.owner = owner;
        this.access = access;
        this.name = name;
        this.descriptor = descriptor;
        entry = addBlock();
        if (!isStatic()) {
            boolean uninitialized = isConstructor() && !owner.name().equals(Type.OBJECT.name());
            entry.addParam(uninitialized ? Type.uninitializedThis(owner.name()) : Type.reference(owner.name()));
        }
        for (Type type : Descriptors.parameters(descriptor)) {
            entry.addParam(type);
        }
    }

    public ClassUnit owner() {
        return owner;
    }

    /** The method's flags; see {@link Access}. */
    public int access() {
        return access;
    }

    public String name() {
        return name;
    }

    public String descriptor() {
        return descriptor;
    }

    public boolean isStatic() {
        return (access & Access.STATIC) != 0;
    }

    public boolean isConstructor() {
        return name.equals("<init>");
    }

    public boolean isClassInitializer() {
        return name.equals("<clinit>");
    }

    /** Has it ever held a monitor instruction? HotSpot compiles such a method only under extra rules. */
    public boolean hasMonitors() {
        return hasMonitors;
    }

    /** The bytes of code that it had in the input; 0 if it did not come from bytecode. */
    public int inputSize() {
        return inputSize;
    }

    public void setInputSize(int inputSize) {
        this.inputSize = inputSize;
    }

    /** Known only for a method of the input that is over the split limit. */
    public Recursion recursion() {
        return recursion;
    }

    public void setRecursion(Recursion recursion) {
        this.recursion = recursion;
    }

    /** Removes each {@link Op#HOLD}, as a method may that is split so that it gets compiled. */
    public void dropHolds() {
        for (Block block : blocks()) {
            for (Inst inst : block.insts()) {
                if (inst.op() == Op.HOLD) {
                    inst.remove();
                    hasDroppedHolds = true;
                }
            }
        }
    }

    public boolean hasDroppedHolds() {
        return hasDroppedHolds;
    }

    /** For a helper that Phin added, the method of the input that it came from. */
    public @Nullable Function origin() {
        return origin;
    }

    public void setOrigin(Function origin) {
        this.origin = origin;
    }

    public Block entry() {
        return entry;
    }

    /**
     * The blocks in order; do not change the list. A walk over it survives edits: it may then miss new blocks and meet
     * some that are {@link Block#isRemoved removed}. The first call after an edit takes linear time.
     */
    public List<Block> blocks() {
        if (orderIsStale) {
            blocks = settleOrder();
            orderIsStale = false;
        }
        return blocks;
    }

    /** Adds an empty block at the end. */
    public Block addBlock() {
        Block block = new Block(this, blockLimit++);
        if (blocks.isEmpty()) {
            blocks.add(block);
        } else {
            place(block, blocks.getLast(), true);
        }
        return block;
    }

    /** Adds an empty block right after another. */
    public Block addBlockAfter(Block previous) {
        Block block = new Block(this, blockLimit++);
        place(block, previous, false);
        return block;
    }

    /** Takes a block from another function and puts it at the end, with new ids for it and its values. */
    public void adopt(Block block) {
        block.function.orderIsStale = true;
        block.function = this;
        block.id = blockLimit++;
        number(block);
        place(block, blocks.getLast(), true);
    }

    /** Deletes a block and all that it holds. Edges into it must be gone, or about to go. */
    public void removeBlock(Block block) {
        block.clear();
        block.removed = true;
        orderIsStale = true;
    }

    /** Sets the order. The list must hold every block, the entry first. */
    public void reorder(List<Block> order) {
        blocks = new ArrayList<>(order);
        insertedAfter.clear();
        orderIsStale = false;
    }

    /** Closes the gaps that edits have left among the ids. Blocks are numbered in order. */
    public void renumber() {
        blockLimit = 0;
        valueLimit = 0;
        for (Block block : blocks()) {
            block.id = blockLimit++;
            number(block);
        }
    }

    /** The size of an array that is indexed by block id. */
    public int blockLimit() {
        return blockLimit;
    }

    /** The size of an array that is indexed by value id. */
    public int valueLimit() {
        return valueLimit;
    }

    int nextValueId() {
        return valueLimit++;
    }

    void admit(Inst inst) {
        if (inst.function != this) {
            inst.function = this;
            inst.id = valueLimit++;
            hasMonitors |= inst.op() == Op.MONITOR_ENTER || inst.op() == Op.MONITOR_EXIT;
        }
    }

    private void number(Block block) {
        for (Param param : block.params()) {
            param.id = valueLimit++;
        }
        for (Inst inst = block.first(); inst != null; inst = inst.next) {
            inst.function = null;
            admit(inst);
        }
    }

    // Insertions wait in a side table, so that each takes constant time and no walk is disturbed.
    private void place(Block block, Block previous, boolean atEnd) {
        List<Block> waiting = insertedAfter.get(previous);
        if (waiting == null) {
            waiting = new ArrayList<>(2);
            insertedAfter.put(previous, waiting);
        }
        waiting.add(atEnd ? waiting.size() : 0, block);
        orderIsStale = true;
    }

    private List<Block> settleOrder() {
        List<Block> order = new ArrayList<>(blocks.size() + 4);
        Deque<Block> pending = new ArrayDeque<>();
        for (Block old : blocks) {
            for (Block block = old; block != null; block = pending.pollFirst()) {
                if (!block.removed && block.function == this) {
                    order.add(block);
                }
                List<Block> waiting = insertedAfter.isEmpty() ? null : insertedAfter.remove(block);
                for (int i = waiting == null ? -1 : waiting.size() - 1; waiting != null && i >= 0; i--) {
                    pending.addFirst(waiting.get(i));
                }
            }
        }
        return order;
    }

    @Override
    public String toString() {
        return owner.name() + "." + name + descriptor;
    }
}
