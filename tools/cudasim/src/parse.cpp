// PTX text to Program: tokens, directives, scopes and operands.
#include <cctype>
#include <cstdlib>
#include <unordered_map>

#include "decode.h"

namespace cudasim {
namespace {

using std::string_view;

struct Token {
  string_view text;  // empty at the end of input
  u32 line;
};

bool isWordChar(char c) { return isalnum(u8(c)) || c == '_' || c == '$'; }

// Words end at a dot, so "ld.global.u32" is three tokens.
std::vector<Token> tokenize(const std::string& text) {
  std::vector<Token> tokens;
  u32 line = 1;
  for (const char* p = text.c_str(); *p;) {
    const char* start = p++;
    if (isspace(u8(*start))) {
      line += *start == '\n';
      continue;
    }
    if (*start == '/' && *p == '/') {
      p += strcspn(p, "\n");
      continue;
    }
    if (*start == '/' && *p == '*') {
      const char* end = strstr(p + 1, "*/");
      p = end ? end + 2 : p + strlen(p);
      line += std::count(start, p, '\n');
      continue;
    }
    if (*start == '"') {
      p += strcspn(p, "\"\n");
      p += *p == '"';
    } else if (isdigit(u8(*start))) {
      bool decimal = !isalpha(u8(*p)) || tolower(*p) == 'e';
      while (isWordChar(*p) || *p == '.' ||
             (decimal && tolower(p[-1]) == 'e' && (*p == '-' || *p == '+')))
        p++;
    } else if (isWordChar(*start) || *start == '.' || *start == '%') {
      while (isWordChar(*p) || (p[0] == ':' && p[1] == ':')) p += *p == ':' ? 2 : 1;
    }
    tokens.push_back({string_view(start, p - start), line});
  }
  tokens.push_back({{}, line});
  return tokens;
}

struct Symbol {
  Value value;
  u32 size = 0;   // bytes of a variable
  u32 width = 1;  // consecutive registers, for vectors and .b128
  u32 slot = 0;   // of a shared variable
  Function* function = nullptr;
};

struct Scope {
  struct Range {  // %r<N>; registers are numbered when first used
    u64 count;
    u32 width;
    bool predicate;
  };
  struct Jump {
    size_t from;
    Token label;
  };
  std::unordered_map<string_view, Symbol> symbols;
  std::map<string_view, Range> ranges;
  std::map<string_view, size_t> labels;
  std::vector<Jump> jumps;
};

struct Declaration {
  Type type = kNoType;
  u32 align = 0, vector = 1;
  string_view name;
  u64 size = 0;  // 0 for name[]
};

class Parser {
 public:
  Parser(Program& program, const MemoryOwner& owner)
      : program_(program), owner_(owner), tokens_(tokenize(program.text)) {}

  void parseModule() {
    scopes_.emplace_back();
    u32 align = 16;  // all .extern .shared arrays start at one address
    for (size_t n = 0; n < tokens_.size(); n++)
      if (peek(n) == ".extern" && peek(n + 1) == ".shared" && peek(n + 2) == ".align")
        align = std::max(align, u32(atoi(std::string(peek(n + 3)).c_str())));
    program_.shared = {{},
                       {"dynamic shared memory", sharedAddress(kSlotDynamic, align), 0, align},
                       {"reserved shared memory", sharedAddress(kSlotReserved, 16), 1024, 16}};
    if (peek() != ".version") error("PTX must start with .version");
    while (!peek().empty()) parseDirective();
    for (auto& [line, at] : locations_)
      program_.sourceLocations[line] = format("%s:%lu", files_[at.first].c_str(), at.second);
    for (Function& f : program_.functions)
      if (f.isKernel) link(f);
  }

 private:
  // ---- tokens

  string_view peek(size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)].text;
  }
  bool atModifier() const { return !peek().empty() && peek()[0] == '.'; }

  string_view next() {
    if (peek().empty()) error("unexpected end of text");
    line_ = tokens_[at_].line;
    return tokens_[at_++].text;
  }

  bool accept(string_view text) { return peek() == text && (next(), true); }

  void expect(string_view text) {
    if (next() != text) error("expected '" + std::string(text) + "'");
  }

  void skipPast(string_view text) {
    while (next() != text) {
    }
  }

  void skipLine() {
    while (!peek().empty() && tokens_[at_].line == line_) next();
  }

  [[noreturn]] void error(const std::string& what) const {
    fail(INVALID_PTX, "PTX line %u: %s\n    %s", line_, what.c_str(),
         program_.sourceLine(line_).c_str());
  }

  Value literal() {
    if (accept("(")) {
      Value v = literal();
      expect(")");
      return v;
    }
    if (accept("~")) return {Value::Integer, kRegZero, ~literal().imm};
    if (accept("-")) {
      Value v = literal();
      v.imm = v.kind == Value::Integer ? -v.imm
                                       : v.imm ^ u64(1) << (v.kind == Value::Float32 ? 31 : 63);
      return v;
    }
    std::string text(next());
    if (text == "WARP_SZ") return {Value::Integer, kRegZero, 32};
    if (!isdigit(u8(text[0]))) error("expected a number at '" + text + "'");
    char prefix = text[0] == '0' ? tolower(text[1]) : 0;
    if (prefix == 'f' || prefix == 'd')
      return {prefix == 'f' ? Value::Float32 : Value::Float64, kRegZero,
              strtoull(&text[2], nullptr, 16)};
    if (prefix == 'b') return {Value::Integer, kRegZero, strtoull(&text[2], nullptr, 2)};
    if (prefix != 'x' && text.find_first_of(".eE") != std::string::npos) {
      static locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
      return {Value::Float64, kRegZero, toBits(strtod_l(text.c_str(), nullptr, plain))};
    }
    return {Value::Integer, kRegZero, strtoull(text.c_str(), nullptr, 0)};
  }

  static void adaptLiteral(Value& v, Type type) {
    if (type == kF32 && v.kind == Value::Float64) v.imm = toBits(float(fromBits<double>(v.imm)));
    if (type == kF64 && v.kind == Value::Float32) v.imm = toBits(double(fromBits<float>(v.imm)));
  }

  // ---- declarations

  void parseDirective() {
    string_view word = next();
    bool external = word == ".extern";
    if (external || word == ".visible" || word == ".weak" || word == ".common") word = next();
    if (word == ".version") {
      std::string text(next());
      program_.version = atoi(text.c_str()) * 10 + (text.back() - '0');
    } else if (word == ".target") {
      program_.target = atoi(std::string(next()).erase(0, 3).c_str());
      skipLine();
    } else if (word == ".address_size") {
      if (next() != "64") error("only 64-bit addresses are supported");
    } else if (word == ".file") {
      u64 index = literal().imm;
      string_view name = next();
      files_[index] = name.substr(1, name.size() - 2);
      skipLine();
    } else if (word == ".section") {
      skipPast("}");
    } else if (word == ".pragma") {
      skipPast(";");
    } else if (word == ".entry" || word == ".func") {
      parseFunction(word == ".entry");
    } else if (word == ".global" || word == ".const" || word == ".shared") {
      parseVariables(word, external);
    } else {
      error("unsupported directive '" + std::string(word) + "'");
    }
  }

  Declaration parseAttributes() {
    Declaration d;
    bool pointer = false;  // after .ptr, space and alignment describe the pointee
    while (atModifier()) {
      string_view word = next().substr(1);
      if (word == "align") {
        u32 align = literal().imm;
        if (!pointer) d.align = align;
      } else if (word == "v2" || word == "v4")
        d.vector = word[1] - '0';
      else if (word == "ptr")
        pointer = true;
      else if (Type type = parseType(word))
        d.type = type;
      else if (!pointer)
        error("unsupported attribute '." + std::string(word) + "'");
    }
    if (!d.type) error("declaration without a type");
    if (!d.align) d.align = sizeOf(d.type) * d.vector;
    return d;
  }

  Declaration parseName(Declaration d) {
    d.name = next();
    d.size = sizeOf(d.type) * d.vector;
    while (accept("[")) {
      d.size *= peek() == "]" ? 0 : literal().imm;
      expect("]");
    }
    return d;
  }

  Symbol& define(const Declaration& d, Space space, u32 reg, u64 address) {
    return scopes_.back().symbols[d.name] = {{Value::Symbol, reg, address, space}, u32(d.size)};
  }

  Param defineFrameParam(const Declaration& d) {
    function_->frameParamBytes =
        roundUp(function_->frameParamBytes + d.size, std::max(d.align, 8u));
    s32 offset = -s32(function_->frameParamBytes);
    define(d, Space::Local, kRegFrame, offset);
    return {offset, u32(d.size)};
  }

  void parseVariables(string_view space, bool external) {
    Declaration attributes = parseAttributes();
    do {
      Declaration d = parseName(attributes);
      if (space == ".param") {
        defineFrameParam(d);
      } else if (space == ".local") {
        u32 offset = roundUp(function_->localBytes, d.align);
        function_->localBytes = offset + d.size;
        define(d, Space::Local, kRegFrame, offset);
      } else if (space == ".shared") {
        u32 slot = external ? u32(kSlotDynamic) : program_.shared.size();
        if (slot >> (32 - kSharedSlotBits) || d.size > 48 << 10)
          error("too much static shared memory");
        if (!external)
          program_.shared.push_back(
              {std::string(d.name), sharedAddress(slot, d.align), u32(d.size), d.align});
        define(d, Space::Shared, kRegZero, program_.shared[slot].address).slot = slot;
      } else {
        if (external) error("external variables need linking, which is not supported");
        defineGlobal(d, space == ".const");
      }
    } while (accept(","));
    expect(";");
  }

  void defineGlobal(Declaration d, bool constant) {
    std::vector<u8> bytes;
    if (accept("=")) parseInitializer(d.type, bytes);
    if (!d.size) d.size = bytes.size();
    if (bytes.size() > d.size) error("too many initialisers");
    bytes.resize(d.size);
    Allocation& a = memory().allocate(Allocation::Variable, owner_, d.size,
                                      "variable " + std::string(d.name), d.align);
    std::copy(bytes.begin(), bytes.end(), a.data);
    a.readOnly = constant;
    program_.variables.emplace(d.name, a.base);
    define(d, Space::Global, kRegZero, a.base);
  }

  void parseInitializer(Type type, std::vector<u8>& bytes) {
    if (accept("{")) {
      do parseInitializer(type, bytes);
      while (accept(","));
      return expect("}");
    }
    Value v = initialValue();
    adaptLiteral(v, type);
    for (u32 n = 0; n < sizeOf(type); n++) bytes.push_back(n < 8 ? v.imm >> 8 * n : 0);
  }

  Value initialValue() {
    if (peek(1) != "(") return parseValue()[0];
    u64 mask =
        accept("generic") ? ~u64(0) : literal().imm;  // generic(name), or 0xFF00(name) for one byte
    expect("(");
    Value v = initialValue();
    expect(")");
    if (accept("+")) v.imm += literal().imm;
    v.imm = mask ? (v.imm & mask) >> __builtin_ctzll(mask) : 0;
    return v;
  }

  void parseRegisters() {
    Declaration d = parseAttributes();
    u32 width = d.type == kB128 ? 2 : d.vector;
    do {
      string_view name = next();
      if (accept("<")) {
        scopes_.back().ranges[name] = {literal().imm, width, d.type == kPred};
        expect(">");
      } else {
        scopes_.back().symbols[name] = newRegister(width, d.type == kPred);
      }
    } while (accept(","));
    expect(";");
  }

  Symbol newRegister(u32 width, bool predicate = false) {
    function_->registers += width;
    return {
        {Value::Register, function_->registers - width, 0, Space::Generic, predicate}, 0, width};
  }

  std::vector<Declaration> parseParamList() {
    std::vector<Declaration> list;
    if (!accept("(") || accept(")")) return list;
    do {
      expect(".param");
      list.push_back(parseName(parseAttributes()));
    } while (accept(","));
    expect(")");
    return list;
  }

  void parseFunction(bool isKernel) {
    auto results = parseParamList();
    string_view name = next();
    auto params = parseParamList();
    Symbol& symbol = scopes_[0].symbols[name];
    if (!symbol.function) {
      Function& f = program_.functions.emplace_back();
      f.name = name, f.program = &program_, f.index = program_.functions.size() - 1,
      f.isKernel = isKernel;
      symbol = {{Value::Symbol, kRegZero, kCodeWindow + 16 * f.index}, 0, 1, 0, &f};
    }
    Function& f = *symbol.function;
    while (atModifier()) parseTuning(f);
    if (accept(";")) return;
    if (f.defined) error("function defined twice");

    function_ = &f;
    scopes_.emplace_back();
    for (auto& d : results) f.results.push_back(defineFrameParam(d));
    for (auto& d : params) {
      if (!isKernel) {
        f.params.push_back(defineFrameParam(d));
        continue;
      }
      u32 offset = roundUp(f.paramBytes, d.align);
      f.paramBytes = offset + d.size;
      f.params.push_back({s32(offset), u32(d.size)});
      define(d, Space::Param, kRegZero, kParamWindow + offset);
    }
    expect("{");
    parseBlock();
    emit(Inst{opReturn});
    if (!scopes_.back().jumps.empty()) {
      line_ = scopes_.back().jumps[0].label.line;
      error("undefined label");
    }
    scopes_.pop_back();
    f.frameParamBytes = roundUp(f.frameParamBytes, 64);
    f.defined = true;
    function_ = nullptr;
  }

  void parseTuning(Function& f) {
    string_view word = next();
    if (word == ".noreturn") return;
    if (word == ".pragma") return skipPast(";");
    if (word != ".maxntid" && word != ".reqntid" && word != ".minnctapersm" &&
        word != ".maxnctapersm" && word != ".maxnreg")
      error("unsupported directive '" + std::string(word) + "'");
    u32 size[3] = {1, 1, 1}, n = 0;
    do size[n++] = literal().imm;
    while (n < 3 && accept(","));
    if (word == ".maxntid" || word == ".reqntid") f.maxThreads = size[0] * size[1] * size[2];
    if (word == ".reqntid") std::copy(size, size + 3, f.requiredBlock);
  }

  // Gives a kernel the shared variables and polling behaviour of everything it can call.
  void link(Function& kernel) {
    std::vector<const Function*> todo{&kernel};
    std::set<const Function*> seen{&kernel};
    while (!todo.empty()) {
      const Function* f = todo.back();
      todo.pop_back();
      if (!f->defined)
        fail(INVALID_PTX, "kernel %s needs function %s, which is undefined or unsupported",
             kernel.name.c_str(), f->name.c_str());
      if (f != &kernel) kernel.sharedSlots.insert(f->sharedSlots.begin(), f->sharedSlots.end());
      kernel.polls |= f->polls;
      bool indirect =
          std::any_of(f->calls.begin(), f->calls.end(), [](auto& call) { return !call.target; });
      for (const Function& g : program_.functions)
        if ((f->callees.count(&g) || (indirect && g.defined && addressTaken_.count(&g))) &&
            seen.insert(&g).second)
          todo.push_back(&g);
    }
    for (u32 slot : kernel.sharedSlots)
      if (slot >= kFirstStaticSlot)
        kernel.sharedBytes =
            roundUp(kernel.sharedBytes, program_.shared[slot].align) + program_.shared[slot].size;
  }

  // ---- statements

  void parseBlock() {
    scopes_.emplace_back();
    while (!accept("}")) {
      if (accept("{"))
        parseBlock();
      else if (accept(";"))
        continue;
      else if (accept(".reg"))
        parseRegisters();
      else if (accept(".pragma"))
        skipPast(";");
      else if (accept(".loc"))
        parseLocation();
      else if (peek(1) == ":")
        parseLabel();
      else if (atModifier())
        parseLocalVariables();
      else
        parseInstruction();
    }
    Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (auto& jump : scope.jumps) {
      auto label = scope.labels.find(jump.label.text);
      if (label == scope.labels.end())
        scopes_.back().jumps.push_back(jump);
      else
        function_->code[jump.from].imm[0] = label->second - jump.from;
    }
  }

  void parseLocalVariables() {
    string_view space = next();
    if (space != ".local" && space != ".param" && space != ".shared" && space != ".global" &&
        space != ".const")
      error("unsupported directive '" + std::string(space) + "'");
    parseVariables(space, false);
  }

  void parseLocation() {
    location_.first = literal().imm;
    location_.second = literal().imm;
    skipLine();
  }

  void parseLabel() {
    string_view name = next();
    next();
    if (accept(".callprototype") || accept(".calltargets")) return skipPast(";");
    if (accept(".branchtargets")) {
      auto& table = branchTables_[name] = {};
      do table.push_back({next(), line_});
      while (accept(","));
      return expect(";");
    }
    scopes_.back().labels[name] = function_->code.size();
  }

  void emit(Inst inst) {
    inst.line = line_;
    if (location_.second) locations_[line_] = location_;
    function_->code.push_back(inst);
  }

  void emitJump(Inst inst, Token label) {
    inst.fn = opBranch;
    scopes_.back().jumps.push_back({function_->code.size(), label});
    emit(inst);
  }

  const Symbol* lookup(string_view name) {
    size_t digits = name.find_last_not_of("0123456789") + 1;
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (auto it = scope->symbols.find(name); it != scope->symbols.end()) return &it->second;
      auto range = scope->ranges.find(name.substr(0, digits));
      if (digits < name.size() && range != scope->ranges.end() &&
          strtoull(name.data() + digits, nullptr, 10) < range->second.count)
        return &(scope->symbols[name] = newRegister(range->second.width, range->second.predicate));
    }
    return nullptr;
  }

  // Returns several values for a vector or .b128 register.
  std::vector<Value> parseValue() {
    if (accept("_")) return {{Value::Register, kRegSink}};
    if (accept("!")) {
      Value v = parseValue()[0];
      v.imm ^= 1;
      return {v};
    }
    char first = peek().empty() ? 0 : peek()[0];
    if (isdigit(u8(first)) || first == '-' || first == '(' || first == '~' || peek() == "WARP_SZ")
      return {literal()};

    string_view name = next();
    const Symbol* symbol = lookup(name);
    if (!symbol) return {readSpecialRegister(std::string(name))};
    if (symbol->slot && function_) function_->sharedSlots.insert(symbol->slot);
    if (symbol->function) addressTaken_.insert(symbol->function);
    std::vector<Value> values(symbol->width, symbol->value);
    for (u32 n = 0; n < symbol->width; n++) values[n].reg += n;
    if (atModifier()) {
      size_t element = string_view("xyzwrgba").find(next().back());
      if (element == string_view::npos || element % 4 >= values.size())
        error("unsupported register suffix");
      values = {values[element % 4]};
    }
    if (symbol->value.kind == Value::Symbol && accept("["))
      error("indexing a variable by name is not supported");
    while (accept("+") || peek() == "-") values[0].imm += literal().imm;
    return values;
  }

  // Reads the register into a temporary just before the instruction that names it.
  Value readSpecialRegister(std::string name) {
    if (atModifier()) name += next();
    Inst inst{function_ ? specialRegister(name) : nullptr};
    if (!inst.fn) error("unknown or unsupported name '" + name + "'");
    Value temporary = newRegister(1).value;
    inst.reg[0] = temporary.reg;
    emit(inst);
    return temporary;
  }

  Operand parseOperand() {
    Operand operand;
    if (accept("[")) {
      operand = {Operand::Address, parseValue()};
      if (!accept("]")) error("unsupported address form");
    } else if (accept("{")) {
      operand.form = Operand::List;
      do operand.values.push_back(parseValue()[0]);
      while (accept(","));
      expect("}");
    } else {
      operand.values = parseValue();
      if (accept("|")) operand.values.push_back(parseValue()[0]);
      if (operand.values.size() > 1) operand.form = Operand::List;
    }
    return operand;
  }

  std::vector<Param> parseCallParams() {
    std::vector<Param> list;
    expect("(");
    while (!accept(")")) {
      const Symbol* symbol = lookup(next());
      if (!symbol || symbol->value.space != Space::Local)
        error("call operands must be .param variables");
      list.push_back({s32(symbol->value.imm), symbol->size});
      accept(",");
    }
    return list;
  }

  void parseCall(Inst inst) {
    CallSite& call = function_->calls.emplace_back();
    if (peek() == "(") {
      call.results = parseCallParams();
      expect(",");
    }
    const Symbol* callee = lookup(next());
    if (!callee) error("call of an undeclared function");
    call.target = callee->function;
    inst.reg[0] = callee->value.reg, inst.imm[0] = callee->value.imm, inst.imm[1] = u64(&call);
    inst.fn = call.target ? builtinFunction(call.target->name) : nullptr;
    if (!inst.fn) {
      inst.fn = opCall;
      function_->callees.insert(call.target);
    }
    u32 line = line_;
    if (accept(",") && peek() == "(") call.arguments = parseCallParams();
    skipPast(";");
    line_ = line;
    emit(inst);
  }

  void parseBranchTable(Inst inst) {
    Value index = parseValue()[0];
    expect(",");
    auto table = branchTables_.find(next());
    if (table == branchTables_.end()) error("unknown .branchtargets list");
    expect(";");
    if (inst.guard != kRegZero) {  // jump over the table when the guard is false
      Inst skip{opBranch, inst.guard, u8(!inst.skipWhen)};
      skip.imm[0] = table->second.size() + 2;
      emit(skip);
    }
    inst.fn = opBranchTable, inst.reg[0] = index.reg, inst.imm[0] = index.imm,
    inst.imm[1] = table->second.size();
    emit(inst);
    for (Token label : table->second) emitJump({}, label);
  }

  void parseInstruction() {
    Statement s;
    if (accept("@")) {
      Value guard = parseValue()[0];
      s.inst.guard = guard.reg, s.inst.skipWhen = guard.imm;
    }
    s.op = next();
    std::string name(s.op);
    while (atModifier()) {
      name += peek();
      string_view word = next().substr(1);
      if (Type type = parseType(word))
        s.types.push_back(type);
      else
        s.modifiers.push_back(word);
    }
    if (s.op == "call") return parseCall(s.inst);
    if (s.op == "brx") return parseBranchTable(s.inst);
    if (s.op == "bra") {
      emitJump(s.inst, {next(), line_});
      return expect(";");
    }
    if (peek() != ";") {
      do s.operands.push_back(parseOperand());
      while (accept(","));
    }
    expect(";");

    for (auto decode :
         {decodeMemory, decodeSync, decodeControl, decodeConvert, decodeInteger, decodeFloat})
      if (!s.inst.fn) s.inst.fn = decode(s);
    if (!s.inst.fn || !s.modifiers.empty())
      error("unknown or unsupported instruction '" + name + "'");
    placeOperands(s);
    function_->polls |= s.polls;
    emit(s.inst);
  }

  void placeOperands(Statement& s) {
    if (s.hasDestination) {
      if (s.operands.empty()) error("missing operands");
      for (Value& v : s.operands[0].values)
        if (v.kind != Value::Register) error("the destination must be a register");
    }
    int n = 0;
    for (Operand& operand : s.operands) {
      for (Value& v : operand.values) {
        if (n == Inst::kOperands) error("too many operands");
        if (!s.types.empty()) adaptLiteral(v, s.types.back());
        s.inst.reg[n] = v.reg, s.inst.imm[n++] = v.imm;
      }
    }
  }

  Program& program_;
  const MemoryOwner& owner_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  u32 line_ = 1;
  std::deque<Scope> scopes_;
  Function* function_ = nullptr;
  std::set<const Function*> addressTaken_;
  std::map<string_view, std::vector<Token>> branchTables_;
  std::map<u64, std::string> files_;
  std::pair<u64, u64> location_;  // file and line of the latest .loc
  std::map<u32, std::pair<u64, u64>> locations_;
};

}  // namespace

Program::~Program() {
  for (auto& variable : variables) memory().release(variable.second);
}

std::string Program::sourceLine(u32 line) const {
  const char* p = text.c_str();
  for (u32 n = 1; n < line && *p; p++) n += *p == '\n';
  p += strspn(p, " \t");
  std::string result(p, std::min<size_t>(strcspn(p, "\r\n"), 200));
  if (auto it = sourceLocations.find(line); it != sourceLocations.end())
    result += "   // " + it->second;
  return result;
}

std::shared_ptr<Program> parsePtx(std::string text, const MemoryOwner& owner) {
  auto program = std::make_shared<Program>();
  program->text = std::move(text);
  Parser(*program, owner).parseModule();
  return program;
}

}  // namespace cudasim
