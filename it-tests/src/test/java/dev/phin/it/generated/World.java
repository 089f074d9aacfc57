package dev.phin.it.generated;

import java.util.Arrays;
import java.util.Objects;

/** The heap that generated code shares with the probe. */
public final class World {
    public static int i;
    public static long j;
    public static float f;
    public static double d;
    public static boolean z;
    public static volatile int v;
    public static Object o;

    static Cell left;
    static Cell right;
    static Host self;
    static int[] ints;
    static byte[] bytes;
    static char[] chars;
    static short[] shorts;
    static boolean[] booleans;
    static long[] longs;
    static float[] floats;
    static double[] doubles;
    static Object[] objects;
    private static int cells;

    private World() {}

    public interface Shape {
        int area(int scale);
    }

    public static class Cell implements Shape {
        final int serial = ++cells;
        public int i;
        public long j;
        public byte b;
        public char c;
        public volatile int v;
        public Cell next = this;

        public Cell(int i) {
            this.i = i;
        }

        @Override
        public int area(int scale) {
            return Probe.call(scale + serial);
        }

        long state() {
            return ((((serial * 31L + i) * 31 + j) * 31 + b) * 31 + c) * 31 + v + (next == null ? 0 : next.serial << 8);
        }
    }

    public static final class Left extends Cell {
        public Left(int i) {
            super(i);
        }
    }

    public static final class Right extends Cell {
        public Right(int i) {
            super(Probe.call(i));
        }
    }

    /** The superclass of every generated class, which is in another package. */
    public abstract static class Host {
        public static int shared;

        protected int inherited;

        protected Host() {}

        protected Host(int inherited) {
            this.inherited = Probe.call(inherited);
        }

        protected int guarded(int value) {
            return Probe.call(value + inherited);
        }

        /** A hash of the subclass's fields. */
        public abstract long state();

        /** Changes some of the subclass's fields. */
        public abstract void stir();
    }

    /** Whatever would initialize it throws. */
    public static final class Broken {
        public static int i = Integer.parseInt("broken");

        private Broken() {}

        public static void touch() {}
    }

    static void reset(Host host) {
        i = 1;
        j = 2;
        f = 3;
        d = 4;
        z = false;
        v = 5;
        Host.shared = 8;
        cells = 0;
        left = new Left(6);
        right = new Cell(7);
        left.next = right;
        o = right;
        self = host;
        ints = new int[] {0, 1, -1, 300};
        bytes = new byte[] {0, 1, -1, -128};
        chars = new char[] {0, 'a', 0x80, 0xffff};
        shorts = new short[] {0, 2, -1, 0x7fff};
        booleans = new boolean[] {false, true, true, false};
        longs = new long[] {0, 3, -1, 1L << 32};
        floats = new float[] {0, -0f, 1.5f, Float.NaN};
        doubles = new double[] {0, -0d, 2.5, Double.NaN};
        objects = new Object[] {left, "Aa", null, ints};
    }

    /** What a call may do: no earlier load holds afterwards. */
    static void stir() {
        i++;
        j += 3;
        v ^= 1;
        left.i++;
        left.j--;
        right.i += 2;
        right.b++;
        ints[i & 3]++;
        bytes[i & 3]++;
        longs[i & 3]++;
        if (self != null) {
            self.inherited++;
            self.stir();
        }
    }

    /** What a call may see: every store so far, and the locks that are held. */
    static long state() {
        long hash = ((i * 31L + j) * 31 + Float.hashCode(f)) * 31 + Double.hashCode(d);
        hash = (((hash * 31 + Host.shared) * 31 + v) * 31 + (z ? 1 : 0)) * 31 + shallow(o);
        hash = (hash * 31 + left.state()) * 31 + right.state();
        for (int k = 0; k < 4; k++) {
            hash = (((hash * 31 + ints[k]) * 31 + bytes[k]) * 31 + chars[k]) * 31 + shorts[k] + (booleans[k] ? 64 : 0);
            hash = ((hash * 31 + longs[k]) * 31 + Float.hashCode(floats[k])) * 31 + Double.hashCode(doubles[k]);
            hash = hash * 31 + shallow(objects[k]);
        }
        hash = hash * 31 + (Thread.holdsLock(left) ? 1 : 0) + (Thread.holdsLock(right) ? 2 : 0);
        return self == null ? hash : hash * 31 + describe(self);
    }

    /** A hash of an object's class and contents. */
    static long describe(Object object) {
        if (object instanceof Cell cell) {
            return cell.state();
        } else if (object instanceof Host host) {
            return (host.state() * 31 + host.inherited) * 2 + (Thread.holdsLock(host) ? 1 : 0);
        } else if (object instanceof StringBuilder builder) {
            return builder.toString().hashCode() * 31L + builder.capacity();
        } else if (object instanceof Object[] array) {
            long hash = shallow(array);
            for (Object element : array) {
                hash = hash * 31 + shallow(element);
            }
            return hash;
        }
        boolean isArray = object != null && object.getClass().isArray();
        return shallow(object) + (isArray ? Arrays.deepHashCode(new Object[] {object}) : 0);
    }

    public static long shallow(Object object) {
        if (object == null || object instanceof String || object instanceof Number || object instanceof Character) {
            return Objects.hashCode(object);
        }
        return object instanceof Cell cell
                ? cell.serial
                : (object instanceof Class<?> type ? type : object.getClass())
                        .getName()
                        .hashCode();
    }
}
