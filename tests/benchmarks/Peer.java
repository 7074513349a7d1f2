import java.lang.management.ManagementFactory;
import java.util.Arrays;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Cross-validates a Weka learner on given folds: Peer.java DATA.arff FOLDS CLASS [OPTIONS].
 *
 * <p>FOLDS has a digit for each row that has a class. It prints each row's predicted class, and
 * then the thread's CPU seconds for the last pass. The earlier ones warm it up, for three seconds.
 */
public class Peer {
  public static void main(String[] args) throws Exception {
    Instances data = DataSource.read(args[0]);
    data.setClassIndex(data.numAttributes() - 1);
    data.deleteWithMissingClass();
    int[] predicted = new int[data.size()];
    double seconds = 0, total = 0;
    for (int pass = 0; pass < 5 && total < 3; pass++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      for (char fold = '0'; fold <= '9'; fold++) {
        Instances training = new Instances(data, 0);
        for (int row = 0; row < data.size(); row++)
          if (args[1].charAt(row) != fold) training.add(data.get(row));
        Classifier model =
            AbstractClassifier.forName(args[2], Arrays.copyOfRange(args, 3, args.length));
        model.buildClassifier(training);
        for (int row = 0; row < data.size(); row++)
          if (args[1].charAt(row) == fold)
            predicted[row] = (int) model.classifyInstance(data.get(row));
      }
      seconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;
      total += seconds;
    }
    System.out.println("[" + Arrays.toString(predicted) + ", " + seconds + "]");
  }
}
