package io.graphfeed.preprocess.internal;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * A value that travels by Java serialisation even where the session uses Kryo, which cannot write
 * records. Whatever Spark moves between tasks, or to or from the driver, goes in one.
 */
@DefaultSerializer(JavaSerializer.class)
public record Boxed<T>(T value) implements Serializable {
  static <T> JavaRDD<T> parallelize(JavaSparkContext context, List<T> items, int tasks) {
    return context.parallelize(items.stream().map(Boxed::new).toList(), tasks).map(Boxed::value);
  }

  public static <T> List<T> collect(JavaRDD<T> items) {
    return items.map(Boxed::new).collect().stream().map(Boxed::value).toList();
  }
}
