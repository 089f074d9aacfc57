import java.util.List;
import java.util.Map;

/** Each method is followed by the code that lifting and lowering alone make of it. */
class Shapes {
    int count;
    int[] cells;
    Shapes next;

    Shapes(int count) {
        this.count = count;
    }
    //> aload_0 invokespecial aload_0 iload_1 putfield return

    static int singleUseNeedsNoSlot(String text) {
        int length = text.length();
        return length + 1;
    }
    //> aload_0 invokevirtual iconst_1 iadd ireturn

    static void repeatedReceiverIsDuplicated(Map<String, List<String>> map) {
        List<String> list = map.get("key");
        list.clear();
        list.notify();
    }
    //> aload_0 ldc invokeinterface checkcast astore_1 aload_1 dup invokeinterface invokevirtual return

    void postIncrementOfField(int value) {
        cells[count++] = value;
    }
    //> aload_0 getfield aload_0 dup getfield dup_x1 iconst_1 iadd putfield iload_1 iastore return

    void compoundAssignment(int index) {
        cells[index] += 2;
    }
    //> aload_0 getfield iload_1 dup2 iaload iconst_2 iadd iastore return

    static int postIncrementOfLocal(int[] cells, int at) {
        return cells[at++] + cells[at++] + at;
    }
    //> aload_0 iload_1 iinc iaload aload_0 iload_1 iinc iaload iadd iload_1 iadd ireturn

    void assignmentAsArgument(int size) {
        System.arraycopy(cells, 0, cells = new int[size], 0, 1);
    }
    //> aload_0 getfield iconst_0 aload_0 iload_1 newarray dup_x1 putfield iconst_0 iconst_1 invokestatic return

    static boolean equalReturnsOfOneLineAreShared(String a, String b) {
        if (a == null) { return false; } if (b == null) { return false; }
        return a.equals(b);
    }
    //> aload_0 ifnull aload_1 ifnonnull iconst_0 ireturn aload_0 aload_1 invokevirtual ireturn

    static Object testedValueStaysOnTheStack(Map<String, Object> map) {
        Object value = map.get("key");
        if (value != null) {
            return value;
        }
        return map;
    }
    //> aload_0 ldc invokeinterface dup ifnull areturn pop aload_0 areturn

    static long swapInLoop(long a, long b, int times) {
        for (; times >= 1; times--) {
            long old = a;
            a = b;
            b = old;
        }
        return a;
    }
    //> iload_4 ifle iinc lload_2 lload_0 lstore_2 lstore_0 goto lload_0 lreturn

    static void handlerMovesOutOfTheWay(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            throw new Error(e);
        }
        task.notify();
    }
    //> aload_0 invokeinterface aload_0 invokevirtual return astore_1 new dup aload_1 invokespecial athrow

    static int handlerSeesEachStore(Runnable task) {
        int stage = 0;
        try {
            task.run();
            stage = 1;
            task.run();
            return -1;
        } catch (RuntimeException e) {
            return stage;
        }
    }
    //> aload_0 iconst_0 istore_1 invokeinterface aload_0 iconst_1 istore_1 invokeinterface iconst_m1 ireturn pop
    //> iload_1 ireturn

    static void chainOfHandlersSharesOneStore(Runnable task, List<Object> out) {
        Object result = null;
        try {
            task.run();
            result = task.toString();
            task.run();
        } catch (RuntimeException e) {
            throw new Error(e);
        } finally {
            out.add(result);
        }
    }
    //> aload_0 aconst_null astore_2 invokeinterface aload_1 aload_0 invokevirtual astore_2 aload_2 aload_0
    //> invokeinterface invokeinterface pop return astore_3 new dup aload_3 invokespecial athrow aload_1 aload_2
    //> invokeinterface pop athrow

    static void nullStoreStaysBeforeACall(Object big) {
        big.notify();
        big = null;
        System.gc();
    }
    //> aload_0 invokevirtual aconst_null astore_0 invokestatic return

    static int nullStoreGoesWhereNothingFollows(int[] big) {
        int length = big.length;
        big = null;
        return length;
    }
    //> aload_0 arraylength ireturn

    static double wholeNumbersNeedNoPool(long a) {
        return (a + 2) * 100.0;
    }
    //> lload_0 iconst_2 i2l ladd l2d bipush i2d dmul dreturn

    static int handlerGetsEachConstantInTurn(int[] cells, Runnable task) {
        int state = 1;
        try {
            task.run();
            state = 0;
            if (cells[0] > cells[1]) {
                state = 1;
                task.run();
            }
            return 2;
        } catch (RuntimeException e) {
            return state;
        }
    }
    //> aload_1 iconst_1 istore_2 invokeinterface aload_0 iconst_0 iconst_0 istore_2 iaload aload_0 iconst_1 iaload
    //> if_icmple aload_1 iconst_1 istore_2 invokeinterface iconst_2 ireturn pop iload_2 ireturn
}
