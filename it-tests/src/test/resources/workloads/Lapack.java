// library: net.sourceforge.f2j:arpack_combined_all:0.1
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import org.netlib.lapack.Dggev;
import org.netlib.util.intW;

/** Solves a generalized eigenvalue problem with LAPACK, as translated from Fortran. */
public class Lapack implements Callable<Object> {
    private static final int N = 60;

    @Override
    public Object call() throws Exception {
        Random random = new Random(1);
        double[] a = random.doubles(N * N).toArray();
        double[] b = random.doubles(N * N).toArray();
        double[] values = new double[3 * N];
        double[] vectors = new double[N * N];
        double[] work = new double[16 * N];
        intW status = new intW(0);
        Dggev.dggev("N", "V", N, a, 0, N, b, 0, N, values, 0, values, N, values, 2 * N,
                new double[1], 0, 1, vectors, 0, N, work, 0, work.length, status);
        if (status.val != 0) {
            throw new IllegalStateException("dggev ended with " + status.val);
        }
        return Arrays.hashCode(values) + " " + Arrays.hashCode(vectors);
    }
}
