package dev.phin.ir;

/** A parameter of a block: a phi, or in the entry block a parameter of the method. */
public final class Param extends Value {
    private final Block block;
    int index;

    Param(Block block, int index, Type type) {
        super(type);
        this.block = block;
        this.index = index;
    }

    @Override
    public Block block() {
        return block;
    }

    /** Its place among the block's parameters, and so among each incoming edge's arguments. */
    public int index() {
        return index;
    }

    public boolean isReceiver() {
        return index == 0 && block.isEntry() && !block.function().isStatic();
    }

    @Override
    public String toString() {
        return "v" + id;
    }
}
