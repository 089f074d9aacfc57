package hazards;

import static hazards.Main.*;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.AbstractList;

/** Final fields, protected members of another package, and the shape that serialization hashes. */
final class Members extends AbstractList<Integer> implements Cloneable, Serializable {
    static final int EARLY = peek();
    static final int LATE;

    final int first;
    final long second;

    static {
        int x = 0;
        for (int i = 0; i < 2; i++) { x += step(i) * step(x + 1) + step(x + 2) * step(x + 3) + step(x + 4); }
        LATE = x;
    }

    interface Marker extends Serializable {
        int[] TABLE = table();
        int SUM = sum(TABLE[0] * TABLE[1] + TABLE[2] * TABLE[0], TABLE[1] * TABLE[2] + TABLE[0] * TABLE[1] * TABLE[2]);
    }

    static final class EmptyInitializer implements Serializable {
        static { int unused = 1; }
    }

    interface Task extends Runnable, Serializable {}

    Members(int x) {
        say(get(0));
        first = step(x) * step(x + 1) + step(x + 2) * step(x + 3);
        say(get(0));
        second = (long) step(x) * step(x + 1) + step(x + 2) * step(x + 4);
    }

    static int peek() { return LATE; }

    static int[] table() { return new int[] {1, 2, 3}; }

    static int sum(int a, int b) { return a + b; }

    @Override public Integer get(int index) { return first; }

    @Override public int size() { return 0; }

    int inherited(Members other, int[] array, boolean mine) throws CloneNotSupportedException {
        Members target = mine ? this : other;
        int x = step(1) * step(2) + step(3) * step(4);
        target.modCount += x;
        x += ((Members) target.clone()).modCount + array.clone().length;
        x += step(x) * step(x + 1) + step(x + 2);
        target.removeRange(0, 0);
        return x + super.hashCode() + target.modCount;
    }

    static void run() throws Exception {
        say(EARLY + " " + LATE + " " + Marker.SUM);
        Members members = new Members(1);
        say(members.second + " " + members.inherited(new Members(2), new int[2], false));
        for (Class<?> type : new Class<?>[] {Members.class, Marker.class, EmptyInitializer.class}) {
            say(ObjectStreamClass.lookup(type).getSerialVersionUID());
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject((Task) () -> say("restored"));
        say(java.util.Arrays.hashCode(bytes.toByteArray()));
        ((Task) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).run();
    }
}
