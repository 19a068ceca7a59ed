package io.graphfeed.preprocess.internal.keys;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Routing;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.ids.IdTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Lets blocks of ids exchange a number for each id, with two shuffles. The blocks take turns on a
 * value that each id has: a block learns it, and then changes it.
 */
final class IdExchange {
  /** A value for each id. */
  record Offer(IdList ids, LongList values) implements Serializable {}

  /** Makes a block's offer, in a task. */
  interface Loader extends Serializable {
    Offer load();
  }

  /** Gives an id's next value, from its present one and a block's. */
  interface Rule extends Serializable, LongBinaryOperator {}

  /**
   * One block.
   *
   * @param weight at least that of the offer's ids
   */
  record Party(Loader offer, long weight, boolean asks, Rule rule) implements Serializable {}

  private record Turn(int number, Party party) implements Serializable {}

  private record Message(int turn, boolean asks, Rule rule, Offer offer, LongList places)
      implements Serializable {}

  private record Answer(LongList places, LongList values) implements Serializable {}

  private IdExchange() {}

  /** About how many short ids would take the memory of these. */
  static long weightOf(IdBlock ids) {
    return ids.size() + ids.textBytes() / 16L;
  }

  /** For each party that asks, in order, the value that each of its ids had before its turn. */
  static List<SpillFile<LongList>> run(JobContext run, List<Party> parties, long initial) {
    Workspace workspace = run.workspace();
    long weight = parties.stream().mapToLong(Party::weight).sum();
    int owners = Math.toIntExact(1 + weight / Math.max(1, workspace.taskIds() / 2));
    List<Turn> turns =
        IntStream.range(0, parties.size()).mapToObj(i -> new Turn(i, parties.get(i))).toList();
    JavaRDD<Tuple2<Integer, Message>> sent =
        run.batched(turns, turn -> turn.party.weight, workspace.taskIds())
            .flatMap(turn -> send(turn, owners).iterator());
    JavaRDD<Tuple2<Integer, Answer>> answers =
        BlockShuffle.<Message, List<Tuple2<Integer, Answer>>>deliver(
                sent, owners, (owner, own) -> answer(own, initial))
            .flatMap(List::iterator);
    List<SpillFile<LongList>> stored =
        JavaSerialized.collect(
            BlockShuffle.<Answer, SpillFile<LongList>>deliver(
                answers,
                parties.size(),
                turn -> parties.get(turn).weight,
                workspace.taskIds(),
                (turn, own) -> workspace.store(inOrder(own))));
    return turns.stream().filter(t -> t.party.asks).map(t -> stored.get(t.number)).toList();
  }

  private static List<Tuple2<Integer, Message>> send(Turn turn, int owners) {
    Offer offer = turn.party.offer.load();
    Id id = new Id();
    Routing routing =
        Routing.of(
            offer.ids.size(), owners, i -> (int) Hash.below(offer.ids.get(i, id).hash(0), owners));
    return routing.pack(
        0,
        owner -> {
          int[] own = routing.items(owner);
          LongList places = new LongList(own.length);
          Arrays.stream(own).forEach(places::add);
          Offer part = new Offer(offer.ids.select(own), offer.values.select(own));
          return new Message(turn.number, turn.party.asks, turn.party.rule, part, places);
        });
  }

  private static List<Tuple2<Integer, Answer>> answer(List<Message> messages, long initial) {
    List<Tuple2<Integer, Answer>> answers = new ArrayList<>();
    IdTable ids = new IdTable();
    LongList values = new LongList();
    for (Message message :
        messages.stream().sorted(Comparator.comparingInt(Message::turn)).toList()) {
      int[] indexes = ids.indexesOf(message.offer.ids);
      while (values.size() < ids.size()) {
        values.add(initial);
      }
      LongList before = new LongList(indexes.length);
      for (int i = 0; i < indexes.length; i++) {
        long value = values.get(indexes[i]);
        before.add(value);
        values.set(indexes[i], message.rule.applyAsLong(value, message.offer.values.get(i)));
      }
      if (message.asks) {
        answers.add(new Tuple2<>(message.turn, new Answer(message.places, before)));
      }
    }
    return answers;
  }

  private static LongList inOrder(List<Answer> answers) {
    LongList values = LongList.zeros(answers.stream().mapToInt(a -> a.places.size()).sum());
    for (Answer answer : answers) {
      for (int i = 0; i < answer.places.size(); i++) {
        values.set((int) answer.places.get(i), answer.values.get(i));
      }
    }
    return values;
  }
}
