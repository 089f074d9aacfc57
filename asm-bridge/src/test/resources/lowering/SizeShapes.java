import java.util.List;

/** Like Shapes, for what only the size preset does. */
class SizeShapes {
    int count;

    SizeShapes() {}
    //> aload_0 invokespecial return

    void cheapArmIsPushedFirst(String text) {
        count = text == null ? 0 : text.length();
    }
    //> aload_0 iconst_0 aload_1 ifnull pop aload_1 invokevirtual putfield return

    static void bothArmsShareTheStore(boolean flag, List<Object> out) {
        Object item;
        if (flag) {
            item = out.toString();
        } else {
            item = out.getClass();
        }
        out.add(item);
        out.add(item);
    }
    //> aload_1 iload_0 ifeq dup invokevirtual goto dup invokevirtual astore_0 aload_0 invokeinterface aload_1
    //> aload_0 invokeinterface return

    static void defaultIsStoredAheadOfTheTest(int key, List<Object> out) {
        int mode = 0;
        if (key > 3) {
            mode = key;
        }
        out.remove(mode);
        out.remove(mode);
    }
    //> aload_1 iload_0 dup iconst_3 if_icmpgt pop iconst_0 istore_0 iload_0 invokeinterface pop aload_1 iload_0
    //> invokeinterface return
}
