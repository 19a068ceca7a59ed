package io.graphfeed.cli

import io.graphfeed.dataset.internal.io.PosixStorage
import io.graphfeed.loader.spark.SparkLoader
import io.graphfeed.loader.{Device, Epoch, Loader, Sampler}
import io.graphfeed.preprocess.{BadInputException, IdMaps, Preprocess}
import java.nio.file.Files
import org.apache.spark.sql.SparkSession
import org.scalatest.BeforeAndAfterAll
import org.scalatest.funsuite.AnyFunSuite
import scala.jdk.CollectionConverters._
import scala.util.Using

class ScalaApiSuite extends AnyFunSuite with BeforeAndAfterAll {
  private val folder = Files.createTempDirectory("graphfeed-scala")
  private lazy val spark = SparkSession
    .builder()
    .master("local[2]")
    .config("spark.ui.enabled", false)
    .config("spark.driver.host", "127.0.0.1")
    .getOrCreate()

  import spark.implicits._

  // Paper i cites paper i + 1, and its embedding is (i, -i).
  private def papers =
    (0 until 20).map(i => (s"p$i", Seq(i.toFloat, -i.toFloat), i % 3)).toDF("id", "v", "topic")

  private def citations(count: Int) =
    (0 until count).map(i => (s"p$i", s"p${i + 1}")).toDF("from", "to")

  private def job(citationCount: Int) = Preprocess
    .`with`(spark)
    .nodes("paper", papers, n => n.id("id").features("feat", "v").label("topic"))
    .edges("paper:cites:paper", citations(citationCount), _.src("from").dst("to").undirected())

  private lazy val data = job(19).split(1, 0, 0).writeTo(folder.resolve("papers").toUri).open()

  private def options =
    Loader.on(data).train().batchSize(6).sample(Sampler.neighbor(5)).features("feat")

  override def afterAll(): Unit = {
    spark.stop()
    PosixStorage.deleteTree(folder)
  }

  test("batches hold each paper's own embedding, label and neighbours") {
    val paperOf = IdMaps
      .read(spark, data, "paper")
      .select($"row", $"id")
      .as[(Long, String)]
      .collect()
      .map { case (row, id) => row -> id.tail.toInt }
      .toMap
    Using.resource(options.build()) { loader =>
      assert(loader.epoch(0).size() == 4)
      for (batch <- loader.epoch(0).asScala) {
        val nodes = batch.nodes().toLongArray.toSeq.map(paperOf)
        val seeds = nodes.take(batch.seedCount())
        val indptr = batch.indptr(0).toLongArray.map(_.toInt)
        val sources = batch.indices(0).toLongArray.map(at => nodes(at.toInt))
        assert(batch.feature("feat").toFloatArray.toSeq == nodes.flatMap(i => Seq(i, -i)))
        assert(batch.labels().toLongArray.toSeq == seeds.map(_ % 3L))
        for ((paper, i) <- seeds.zipWithIndex) {
          val expected = Set(paper - 1, paper + 1).filter((0 until 20).contains)
          assert(sources.slice(indptr(i), indptr(i + 1)).toSet == expected)
        }
      }
    }
  }

  test("a Scala function runs over each executor's share") {
    val seedsOf = (epoch: Epoch) => epoch.asScala.flatMap(_.seeds().toLongArray).toList
    val shares = SparkLoader.runEpoch(spark, options.device(Device.CPU), 0, 2, seedsOf(_)).asScala
    assert(shares.map(_.size) == Seq(12, 8))
    assert(shares.flatten.sorted == (0L until 20L))
  }

  test("bad data arrives as BadInputException, not as Spark's") {
    val error = intercept[BadInputException](job(20).writeTo(folder.resolve("dangling")))
    assert(error.getMessage.contains("'p20'"))
  }
}
