; Null-window alpha-beta with a table, for any game. emitter.py fills in the sizes, and adds
;
;   @hash(key)
;   @canonical(key)    the key that stands for a position and its images
;   @hopeless(key, player)  whether that player is sure to get no more than 0
;   @expand(key, root, moves, room, settled)
;                      offers the moves that need a search and gives their number, or minus a Trouble;
;                      `settled` gets the best value of the others
;
; A search asks whether the mover can get `goal`. A value at or above the goal is a lower bound on the
; true one, and any other is an upper bound. The stack is explicit, so that @run can return to Python
; at any position, to let it check the clock or find more memory, and then go on.

; As Machine in machine.py.
%Machine = type {
  i64,  ; 0 depth
  i64,  ; 1 positions entered
  i64,  ; 2 fuel: the moves that may still be listed before returning
  ptr,  ; 3 frames
  i64,  ; 4 room for frames
  ptr,  ; 5 moves
  i64,  ; 6 room for moves
  ptr,  ; 7 table: buckets of two entries
  i64,  ; 8 how far to shift a hash to get a bucket
  i64,  ; 9 whether other threads use the table
  i64,  ; 10 entries that were empty and are now in use
  i64   ; 11 the value found, or the room for moves that is wanted
}
%Frame = type {
  i64,  ; 0 goal
  i64,  ; 1 first move
  i64,  ; 2 next move
  i64,  ; 3 end of the moves
  i64,  ; 4 best value so far
  i64,  ; 5 positions entered before this one
  [$key_words x i64]
}
%Move = type { i64, [$key_words x i64] }
; From its lowest bit an entry has a lock, 6 bits of work, lower bound + top, top - upper bound, and the
; whole key. So an empty entry claims nothing. The first of a bucket keeps the one with most work.
%Stored = type [$entry_words x i64]

declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctlz.i64(i64, i1)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

; The table of the current run, which is the same for every thread.
@current.table = internal global ptr null
@current.shift = internal global i64 0

; Most of a search is spent waiting for the table, so fetch the buckets of some moves while listing the rest.
define internal void @foresee($Key %given) alwaysinline {
  %table = load ptr, ptr @current.table
  %shift = load i64, ptr @current.shift
  %key = call $Key @canonical($Key %given)
  %bucket = call ptr @bucket(ptr %table, i64 %shift, $Key %key)
  call void @llvm.prefetch.p0(ptr %bucket, i32 1, i32 3, i32 1)
  ret void
}

; Insert a move behind those with at least its score. Without room it is only counted.
define internal void @offer(ptr %moves, i64 %count, i64 %room, $Key %key, i64 %score) {
entry:
  %fits = icmp slt i64 %count, %room
  br i1 %fits, label %look, label %done
look:
  %at = phi i64 [%count, %entry], [%before, %move]
  %here = getelementptr %Move, ptr %moves, i64 %at
  %here.key = getelementptr %Move, ptr %here, i64 0, i32 1
  %front = icmp eq i64 %at, 0
  br i1 %front, label %put, label %compare
compare:
  %before = sub i64 %at, 1
  %other = getelementptr %Move, ptr %moves, i64 %before
  %other.score = load i64, ptr %other
  %worse = icmp slt i64 %other.score, %score
  br i1 %worse, label %move, label %put
move:
  %other.key = getelementptr %Move, ptr %other, i64 0, i32 1
  %moved = load $Key, ptr %other.key, align 8
  store i64 %other.score, ptr %here
  store $Key %moved, ptr %here.key, align 8
  br label %look
put:
  store i64 %score, ptr %here
  store $Key %key, ptr %here.key, align 8
  %soon = icmp slt i64 %at, 3
  br i1 %soon, label %fetch, label %done
fetch:
  call void @foresee($Key %key)
  br label %done
done:
  ret void
}

define internal ptr @bucket(ptr %table, i64 %shift, $Key %key) alwaysinline {
  %hash = call i64 @hash($Key %key)
  %index = lshr i64 %hash, %shift
  %bucket = getelementptr [2 x %Stored], ptr %table, i64 %index
  ret ptr %bucket
}

define internal void @lock(ptr %bucket, i1 %shared) alwaysinline {
entry:
  br i1 %shared, label %try, label %done
try:
  %was = atomicrmw or ptr %bucket, i64 1 acquire
  %taken = trunc i64 %was to i1
  br i1 %taken, label %try, label %done
done:
  ret void
}

define internal void @unlock(ptr %bucket, i1 %shared) alwaysinline {
entry:
  br i1 %shared, label %release, label %done
release:
  %locked = load atomic i64, ptr %bucket monotonic, align 8
  %open = and i64 %locked, -2
  store atomic i64 %open, ptr %bucket release, align 8
  br label %done
done:
  ret void
}

define internal i64 @part($Entry %stored, $Entry %at, i64 %mask) alwaysinline {
  %shifted = lshr $Entry %stored, %at
  %word = $to_word $Entry %shifted to i64
  %part = and i64 %word, %mask
  ret i64 %part
}

define internal $Entry @with($Entry %stored, $Entry %at, i64 %part) alwaysinline {
  %wide = $from_word i64 %part to $Entry
  %shifted = shl $Entry %wide, %at
  %both = or $Entry %stored, %shifted
  ret $Entry %both
}

; The entry if it is this key's, and otherwise an empty one.
define internal $Entry @own($Entry %stored, $Key %key) alwaysinline {
  %wide = $widen $Key %key to $Entry
  %stored.key = lshr $Entry %stored, $key_at
  %same = icmp eq $Entry %stored.key, %wide
  %own = select i1 %same, $Entry %stored, $Entry 0
  ret $Entry %own
}

define internal $Entry @recall(ptr %bucket, i1 %shared, $Key %key) alwaysinline {
  call void @lock(ptr %bucket, i1 %shared)
  %second.at = getelementptr %Stored, ptr %bucket, i64 1
  %first = load $Entry, ptr %bucket, align 8
  %second = load $Entry, ptr %second.at, align 8
  call void @unlock(ptr %bucket, i1 %shared)
  %first.own = call $Entry @own($Entry %first, $Key %key)
  %second.own = call $Entry @own($Entry %second, $Key %key)
  %in.first = icmp ugt $Entry %first.own, 1
  %found = select i1 %in.first, $Entry %first.own, $Entry %second.own
  ret $Entry %found
}

; Add to what is known of a key. Gives 1 if that took an empty entry.
define internal i64 @remember(ptr %bucket, i1 %shared, $Key %key, i64 %work, i64 %low, i64 %high) {
entry:
  call void @lock(ptr %bucket, i1 %shared)
  %second.at = getelementptr %Stored, ptr %bucket, i64 1
  %first.locked = load $Entry, ptr %bucket, align 8
  %first = and $Entry %first.locked, -2
  %second = load $Entry, ptr %second.at, align 8
  %first.own = call $Entry @own($Entry %first, $Key %key)
  %second.own = call $Entry @own($Entry %second, $Key %key)
  %in.first = icmp ne $Entry %first.own, 0
  %old = select i1 %in.first, $Entry %first.own, $Entry %second.own
  %old.work = call i64 @part($Entry %old, $Entry 1, i64 63)
  %old.low = call i64 @part($Entry %old, $Entry 7, i64 $bound_mask)
  %old.high = call i64 @part($Entry %old, $Entry $high_at, i64 $bound_mask)
  %new.work = call i64 @llvm.smax.i64(i64 %work, i64 %old.work)
  %new.low = call i64 @llvm.smax.i64(i64 %low, i64 %old.low)
  %new.high = call i64 @llvm.smax.i64(i64 %high, i64 %old.high)
  %wide = $widen $Key %key to $Entry
  %new.0 = shl $Entry %wide, $key_at
  %new.1 = call $Entry @with($Entry %new.0, $Entry 1, i64 %new.work)
  %new.2 = call $Entry @with($Entry %new.1, $Entry 7, i64 %new.low)
  %new = call $Entry @with($Entry %new.2, $Entry $high_at, i64 %new.high)
  %first.work = call i64 @part($Entry %first, $Entry 1, i64 63)
  %leads = icmp sge i64 %new.work, %first.work
  %displaced = select i1 %in.first, $Entry %second, $Entry %first
  %front = select i1 %leads, $Entry %new, $Entry %first
  %back = select i1 %leads, $Entry %displaced, $Entry %new
  %lock = zext i1 %shared to $Entry
  %front.locked = or $Entry %front, %lock
  store $Entry %front.locked, ptr %bucket, align 8
  store $Entry %back, ptr %second.at, align 8
  call void @unlock(ptr %bucket, i1 %shared)
  %forgotten = or $Entry %old, %second
  %fresh = icmp eq $Entry %forgotten, 0
  %added = zext i1 %fresh to i64
  ret i64 %added
}

; Copy some entries of an old table into a new one.
define void @rehash(ptr %old, i64 %from, i64 %to, ptr %table, i64 %shift) {
entry:
  br label %head
head:
  %index = phi i64 [%from, %entry], [%following, %next]
  %at = getelementptr %Stored, ptr %old, i64 %index
  %stored = load $Entry, ptr %at, align 8
  %empty = icmp eq $Entry %stored, 0
  br i1 %empty, label %next, label %copy
copy:
  %wide = lshr $Entry %stored, $key_at
  %key = $narrow $Entry %wide to $Key
  %work = call i64 @part($Entry %stored, $Entry 1, i64 63)
  %low = call i64 @part($Entry %stored, $Entry 7, i64 $bound_mask)
  %high = call i64 @part($Entry %stored, $Entry $high_at, i64 $bound_mask)
  %bucket = call ptr @bucket(ptr %table, i64 %shift, $Key %key)
  call i64 @remember(ptr %bucket, i1 false, $Key %key, i64 %work, i64 %low, i64 %high)
  br label %next
next:
  %following = add i64 %index, 1
  %more = icmp slt i64 %following, %to
  br i1 %more, label %head, label %done
done:
  ret void
}

; Search on from the frame at the machine's depth, which has its goal, first move and key.
; Gives 0 when the root has its value, a Trouble, or -1 for fuel, -2 for frames or -3 for moves.
define i64 @run(ptr noalias %machine) {
entry:
  %settled = alloca i64
  %nodes.at = getelementptr %Machine, ptr %machine, i64 0, i32 1
  %fuel.at = getelementptr %Machine, ptr %machine, i64 0, i32 2
  %frames.at = getelementptr %Machine, ptr %machine, i64 0, i32 3
  %frames.room.at = getelementptr %Machine, ptr %machine, i64 0, i32 4
  %moves.at = getelementptr %Machine, ptr %machine, i64 0, i32 5
  %moves.room.at = getelementptr %Machine, ptr %machine, i64 0, i32 6
  %table.at = getelementptr %Machine, ptr %machine, i64 0, i32 7
  %shift.at = getelementptr %Machine, ptr %machine, i64 0, i32 8
  %shared.at = getelementptr %Machine, ptr %machine, i64 0, i32 9
  %used.at = getelementptr %Machine, ptr %machine, i64 0, i32 10
  %result.at = getelementptr %Machine, ptr %machine, i64 0, i32 11
  %frames = load ptr, ptr %frames.at
  %frames.room = load i64, ptr %frames.room.at
  %moves = load ptr, ptr %moves.at
  %moves.room = load i64, ptr %moves.room.at
  %table = load ptr, ptr %table.at
  %shift = load i64, ptr %shift.at
  store ptr %table, ptr @current.table
  store i64 %shift, ptr @current.shift
  %shared.word = load i64, ptr %shared.at
  %shared = trunc i64 %shared.word to i1
  %resumed = load i64, ptr %machine
  br label %enter

enter:
  %depth = phi i64 [%resumed, %entry], [%deeper, %descend]
  store i64 %depth, ptr %machine
  %fuel = load i64, ptr %fuel.at
  %dry = icmp sle i64 %fuel, 0
  %needed = add i64 %depth, 1
  %cramped = icmp sge i64 %needed, %frames.room
  %stop = or i1 %dry, %cramped
  br i1 %stop, label %pause, label %arrive
pause:
  %why = select i1 %cramped, i64 -2, i64 -1
  ret i64 %why
arrive:
  %frame = getelementptr %Frame, ptr %frames, i64 %depth
  %key.at = getelementptr %Frame, ptr %frame, i64 0, i32 6
  %given = load $Key, ptr %key.at, align 8
  %key = call $Key @canonical($Key %given)
  store $Key %key, ptr %key.at, align 8
  %goal = load i64, ptr %frame
  %nodes = load i64, ptr %nodes.at
  %nodes.more = add i64 %nodes, 1
  store i64 %nodes.more, ptr %nodes.at
  ; The root is always expanded, as its best move is wanted.
  %root = icmp eq i64 %depth, 0
  br i1 %root, label %expand, label %assess
assess:
  %bucket = call ptr @bucket(ptr %table, i64 %shift, $Key %key)
  call void @llvm.prefetch.p0(ptr %bucket, i32 1, i32 3, i32 1)
  ; A goal of 1 asks whether the mover can win, and a goal of 0 whether the other cannot.
  %second = trunc $Key %key to i1
  %defends = icmp eq i64 %goal, 0
  %attacker = xor i1 %second, %defends
  %no.hope = call i1 @hopeless($Key %key, i1 %attacker)
  %about.zero = icmp ule i64 %goal, 1
  %futile = and i1 %no.hope, %about.zero
  br i1 %futile, label %leave, label %probe
probe:
  %known = call $Entry @recall(ptr %bucket, i1 %shared, $Key %key)
  %low.part = call i64 @part($Entry %known, $Entry 7, i64 $bound_mask)
  %high.part = call i64 @part($Entry %known, $Entry $high_at, i64 $bound_mask)
  %low = sub i64 %low.part, $top
  %high = sub i64 $top, %high.part
  %reached = icmp sge i64 %low, %goal
  %missed = icmp slt i64 %high, %goal
  %decided = or i1 %reached, %missed
  %bound = select i1 %reached, i64 %low, i64 %high
  br i1 %decided, label %leave, label %repeats
repeats:
  ; Brent's test: a search that goes round a cycle comes back to where it was at some power of two.
  %zeros = call i64 @llvm.ctlz.i64(i64 %depth, i1 true)
  %power = lshr i64 -9223372036854775808, %zeros
  %mark = sub i64 %power, 1
  %marked.at = getelementptr %Frame, ptr %frames, i64 %mark, i32 6
  %marked = load $Key, ptr %marked.at, align 8
  %again = icmp eq $Key %marked, %key
  br i1 %again, label %cycle, label %expand
cycle:
  ret i64 $CYCLE
expand:
  %first.at = getelementptr %Frame, ptr %frame, i64 0, i32 1
  %first = load i64, ptr %first.at
  %list = getelementptr %Move, ptr %moves, i64 %first
  %room = sub i64 %moves.room, %first
  %count = call i64 @expand($Key %key, i1 %root, ptr %list, i64 %room, ptr %settled)
  %unusual = icmp ugt i64 %count, %room
  br i1 %unusual, label %give_up, label %begin
give_up:
  %end.wanted = add i64 %first, %count
  store i64 %end.wanted, ptr %result.at
  store i64 %nodes, ptr %nodes.at
  %troubled = icmp slt i64 %count, 0
  %trouble = sub i64 0, %count
  %status = select i1 %troubled, i64 %trouble, i64 -3
  ret i64 %status
begin:
  %fuel.less = sub i64 %fuel, %count
  store i64 %fuel.less, ptr %fuel.at
  %end.new = add i64 %first, %count
  %best.new = load i64, ptr %settled
  %next.new.at = getelementptr %Frame, ptr %frame, i64 0, i32 2
  %end.new.at = getelementptr %Frame, ptr %frame, i64 0, i32 3
  %start.new.at = getelementptr %Frame, ptr %frame, i64 0, i32 5
  store i64 %first, ptr %next.new.at
  store i64 %end.new, ptr %end.new.at
  store i64 %nodes, ptr %start.new.at
  br label %choose

choose:
  %level = phi i64 [%depth, %begin], [%above, %back_up]
  %best = phi i64 [%best.new, %begin], [%best.raised, %back_up]
  %this = getelementptr %Frame, ptr %frames, i64 %level
  %next.at = getelementptr %Frame, ptr %this, i64 0, i32 2
  %end.at = getelementptr %Frame, ptr %this, i64 0, i32 3
  %best.at = getelementptr %Frame, ptr %this, i64 0, i32 4
  %this.key.at = getelementptr %Frame, ptr %this, i64 0, i32 6
  %this.goal = load i64, ptr %this
  %next = load i64, ptr %next.at
  %end = load i64, ptr %end.at
  %enough = icmp sge i64 %best, %this.goal
  %exhausted = icmp eq i64 %next, %end
  %finished = or i1 %enough, %exhausted
  br i1 %finished, label %finish, label %descend
descend:
  store i64 %best, ptr %best.at
  %next.after = add i64 %next, 1
  store i64 %next.after, ptr %next.at
  %child.from = getelementptr %Move, ptr %moves, i64 %next, i32 1
  %child = load $Key, ptr %child.from, align 8
  %mover = load i64, ptr %this.key.at
  %child.mover = load i64, ptr %child.from
  %movers = xor i64 %mover, %child.mover
  %passes = trunc i64 %movers to i1
  %their.goal = sub i64 1, %this.goal
  %child.goal = select i1 %passes, i64 %their.goal, i64 %this.goal
  %deeper = add i64 %level, 1
  %below = getelementptr %Frame, ptr %frames, i64 %deeper
  %below.first = getelementptr %Frame, ptr %below, i64 0, i32 1
  %below.key = getelementptr %Frame, ptr %below, i64 0, i32 6
  store i64 %child.goal, ptr %below
  store i64 %end, ptr %below.first
  store $Key %child, ptr %below.key, align 8
  br label %enter
finish:
  %value = call i64 @llvm.smax.i64(i64 %best, i64 -$top)
  %is.low = icmp sge i64 %value, %this.goal
  %as.low = add i64 %value, $top
  %as.high = sub i64 $top, %value
  %new.low = select i1 %is.low, i64 %as.low, i64 0
  %new.high = select i1 %is.low, i64 0, i64 %as.high
  %start.at = getelementptr %Frame, ptr %this, i64 0, i32 5
  %start = load i64, ptr %start.at
  %now = load i64, ptr %nodes.at
  %spent = sub i64 %now, %start
  %spent.zeros = call i64 @llvm.ctlz.i64(i64 %spent, i1 true)
  %work = sub i64 64, %spent.zeros
  %this.key = load $Key, ptr %this.key.at, align 8
  %this.bucket = call ptr @bucket(ptr %table, i64 %shift, $Key %this.key)
  %added = call i64 @remember(ptr %this.bucket, i1 %shared, $Key %this.key, i64 %work, i64 %new.low, i64 %new.high)
  %used = load i64, ptr %used.at
  %used.more = add i64 %used, %added
  store i64 %used.more, ptr %used.at
  br label %leave

leave:
  %left = phi i64 [%depth, %assess], [%depth, %probe], [%level, %finish]
  %found = phi i64 [0, %assess], [%bound, %probe], [%value, %finish]
  %at.root = icmp eq i64 %left, 0
  br i1 %at.root, label %done, label %back_up
done:
  store i64 %found, ptr %result.at
  ret i64 0
back_up:
  %above = sub i64 %left, 1
  %left.mover.at = getelementptr %Frame, ptr %frames, i64 %left, i32 6
  %above.mover.at = getelementptr %Frame, ptr %frames, i64 %above, i32 6
  %above.best.at = getelementptr %Frame, ptr %frames, i64 %above, i32 4
  %left.mover = load i64, ptr %left.mover.at
  %above.mover = load i64, ptr %above.mover.at
  %two.movers = xor i64 %left.mover, %above.mover
  %passed = trunc i64 %two.movers to i1
  %negated = sub i64 0, %found
  %worth = select i1 %passed, i64 %negated, i64 %found
  %above.best = load i64, ptr %above.best.at
  %best.raised = call i64 @llvm.smax.i64(i64 %above.best, i64 %worth)
  br label %choose
}
